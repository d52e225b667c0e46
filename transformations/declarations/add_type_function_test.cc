#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Signature(std::string_view result, std::string_view arguments) {
  return absl::Substitute(
      "add_type_function { fresh_id: %new return_type_id: $0 argument_type_id: [$1] }", result,
      arguments);
}

TEST(AddTypeFunction, DeclaresIt) {
  EXPECT_THAT(Fixture({}).Apply(Signature("%void", "%uint, %ptr_uint")),
              testing::HasSubstr("+ %new = OpTypeFunction %void %uint %ptr_uint"));
}

TEST(AddTypeFunction, NeedsANewSignatureOfDataTypes) {
  Fixture shader({});
  EXPECT_THAT(shader.Check(Signature("%fn", "")), IsInapplicable("return type"));
  EXPECT_THAT(shader.Check(Signature("%uint", "%void")), IsInapplicable("argument type"));
  EXPECT_THAT(shader.Check(Signature("%void", "")), IsInapplicable("already exists"));
}

TEST(AddTypeFunction, TakesAtMost255Arguments) {
  std::string arguments = "%uint";
  for (int i = 1; i < 255; ++i) arguments += ", %uint";
  EXPECT_THAT(Fixture({}).Apply(Signature("%void", arguments)),
              testing::HasSubstr("OpTypeFunction"));
  EXPECT_THAT(Fixture({}).Check(Signature("%void", arguments + ", %uint")),
              IsInapplicable("too many"));
}

}  // namespace
}  // namespace morph
