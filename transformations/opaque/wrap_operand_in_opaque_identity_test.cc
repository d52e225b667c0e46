#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Wrap(int form, std::string_view use = "@OpStore:1") {
  return absl::Substitute(
      "wrap_operand_in_opaque_identity { use $1 form: $0 other_id: %y fresh_id: [%t1, %t2, %t3, "
      "%t4, %t5, %t6] }",
      form, use);
}

constexpr ShaderText kShader = {.globals = "%k7 = OpConstant %uint 7", .body = "OpStore %out %x"};

TEST(WrapOperandInOpaqueIdentity, KeepsTheOperandInEveryForm) {
  for (int form = 0; form < 5; ++form) {
    EXPECT_THAT(Fixture(kShader).Apply(Wrap(form)), testing::HasSubstr("+ OpStore %out %t"));
  }
}

TEST(WrapOperandInOpaqueIdentity, RecordsASynonym) {
  Fixture shader(kShader);
  shader.Apply(Wrap(0));
  EXPECT_TRUE(shader.AreSynonyms("%t3", "%x"));
}

TEST(WrapOperandInOpaqueIdentity, LeavesAStructIndexAlone) {
  EXPECT_THAT(Fixture(kShader).Check(Wrap(0, "@%out:1")), IsInapplicable("cannot be replaced"));
}

}  // namespace
}  // namespace morph
