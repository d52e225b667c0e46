#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Wrap(int form, bool is_signed) {
  return absl::Substitute(
      "wrap_operand_in_min_max { use @OpStore:1 other_id: %n form: $0 is_signed: $1 fresh_id: [%a, "
      "%b, %c] }",
      form, is_signed);
}

constexpr std::string_view kBody = "%n = OpNot %uint %y \n OpStore %out %x";

TEST(WrapOperandInMinMax, KeepsTheOperandInEveryForm) {
  for (int form = 0; form < 4; ++form) {
    for (bool is_signed : {false, true}) {
      Fixture shader({.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")", .body = kBody});
      EXPECT_THAT(shader.Apply(Wrap(form, is_signed)), testing::HasSubstr("- OpStore %out %x"));
    }
  }
}

TEST(WrapOperandInMinMax, NeedsTheImport) {
  EXPECT_THAT(Fixture({.body = kBody}).Check(Wrap(0, false)), IsInapplicable("not imported"));
}

}  // namespace
}  // namespace morph
