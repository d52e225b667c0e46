#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Add(std::string_view id, std::string_view constant, Op opcode, std::string_view left,
                std::string_view right) {
  return absl::Substitute(
      "add_spec_operation_synonym { fresh_id: $0 constant_id: $1 opcode: $2 left_id: $3 right_id: "
      "$4 }",
      id, constant, static_cast<int>(opcode), left, right);
}

TEST(AddSpecOperationSynonym, BuildsTrees) {
  Fixture shader({});
  shader.Apply(Add("%a", "%uint_2", Op::OpIAdd, "%uint_1", "%uint_1"));
  EXPECT_THAT(shader.Apply(Add("%b", "%uint_1", Op::OpISub, "%a", "%uint_1")),
              testing::HasSubstr("+ %b = OpSpecConstantOp %uint ISub %a %uint_1"));
  EXPECT_TRUE(shader.AreSynonyms("%b", "%uint_1"));
}

TEST(AddSpecOperationSynonym, NeverTakesADefaultForTheValue) {
  Fixture shader(
      {.annotations = "OpDecorate %one SpecId 0", .globals = "%one = OpSpecConstant %uint 1"});
  EXPECT_THAT(shader.Check(Add("%a", "%uint_2", Op::OpIAdd, "%one", "%uint_1")),
              IsUnproven("not known"));
  EXPECT_THAT(shader.Check(Add("%a", "%uint_2", Op::OpIMul, "%uint_1", "%uint_1")),
              IsUnproven("not known"));
  EXPECT_THAT(shader.Check(Add("%a", "%uint_2", Op::OpUDiv, "%uint_2", "%uint_1")),
              IsInapplicable("operation"));
  EXPECT_THAT(shader.Check(Add("%a", "%uint_2", Op::OpIAdd, "%x", "%uint_1")),
              IsInapplicable("not a constant"));
}

}  // namespace
}  // namespace morph
