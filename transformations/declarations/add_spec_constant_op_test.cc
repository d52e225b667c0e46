#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Step(std::string_view type, Op opcode, std::string_view a, std::string_view b,
                 int operand_type = SPV_OPERAND_TYPE_ID) {
  return absl::Substitute(
      "add_spec_constant_op { fresh_id: %new type_id: $0 opcode: $1 "
      "operand { operand_type: $4 operand_data: $2 } "
      "operand { operand_type: $4 operand_data: $3 } }",
      type, static_cast<int>(opcode), a, b, operand_type);
}

TEST(AddSpecConstantOp, DeclaresTheOperation) {
  Fixture shader({});
  const std::string step = Step("%uint", Op::OpISub, "%uint_2", "%uint_1");
  EXPECT_TRUE(shader.IsCertain(step));
  EXPECT_THAT(shader.Apply(step),
              testing::EndsWith("+ %new = OpSpecConstantOp %uint ISub %uint_2 %uint_1\n"));
}

TEST(AddSpecConstantOp, NeedsATypeAndGlobalConstants) {
  Fixture shader({});
  EXPECT_THAT(shader.Check(Step("%x", Op::OpIAdd, "%uint_1", "%uint_1")),
              IsInapplicable("the type is missing"));
  EXPECT_THAT(shader.Check(Step("%uint", Op::OpIAdd, "%uint_1", "%missing")),
              IsInapplicable("an operand is missing"));
  EXPECT_THAT(shader.Check(Step("%uint", Op::OpIAdd, "%uint_1", "%x")),
              IsInapplicable("not global"));
  EXPECT_FALSE(shader.IsCertain(Step("%uint", Op::OpIAdd, "%uint_1", "%buffer")));
}

TEST(AddSpecConstantOp, LeavesOtherOperationsToTheValidator) {
  Fixture shader({.globals = "%half = OpConstant %float 0.5"});
  EXPECT_THAT(shader.Check(Step("%float", Op::OpFAdd, "%half", "%half")),
              IsInapplicable("not valid as a specialization constant"));
}

TEST(AddSpecConstantOp, RefusesIdsGivenAsLiterals) {
  EXPECT_THAT(Fixture({}).Check(Step("%uint", Op::OpIAdd, "%uint_1", "%uint_1",
                                     SPV_OPERAND_TYPE_LITERAL_INTEGER)),
              IsInapplicable("an id is given as a literal"));
}

TEST(AddSpecConstantOp, MustBeDefinedForEverySpecialization) {
  Fixture shader({.globals = "%any = OpSpecConstant %uint 1"});
  EXPECT_THAT(shader.Check(Step("%uint", Op::OpUDiv, "%any", "%uint_2")), IsApplicable());
  EXPECT_THAT(shader.Check(Step("%uint", Op::OpUDiv, "%uint_2", "%any")),
              IsUnproven("may be undefined"));
}

}  // namespace
}  // namespace morph
