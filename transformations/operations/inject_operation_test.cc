#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Step(Op opcode, std::string_view type, std::string_view a, std::string_view b = "") {
  std::string operands;
  for (std::string_view id : {a, b}) {
    if (!id.empty())
      absl::SubstituteAndAppend(&operands, "input_operand { operand_type: 1 operand_data: $0 } ",
                                id);
  }
  return absl::Substitute(
      "inject_operation { instruction { opcode: $0 result_type_id: $1 result_id: %new $2 } "
      "insert_before @OpReturn }",
      static_cast<int>(opcode), type, operands);
}

constexpr ShaderText kShader = {.body = R"(%odd = OpBitwiseOr %uint %y %uint_1
                                           %small = OpBitwiseAnd %uint %y %uint_2
                                           %f = OpConvertUToF %float %x
                                           %small_f = OpConvertUToF %float %small
                                           %u = OpUndef %uint)"};

TEST(InjectOperation, NeedsAGuardOnEachConstrainedOperand) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step(Op::OpUDiv, "%uint", "%x", "%y")), IsUnproven("out of range"));
  EXPECT_THAT(shader.Check(Step(Op::OpSDiv, "%uint", "%x", "%odd")), IsUnproven("out of range"));
  EXPECT_THAT(shader.Check(Step(Op::OpShiftLeftLogical, "%uint", "%x", "%odd")),
              IsUnproven("out of range"));
  EXPECT_THAT(shader.Check(Step(Op::OpShiftLeftLogical, "%uint", "%x", "%small")), IsApplicable());
  EXPECT_THAT(shader.Check(Step(Op::OpConvertFToS, "%int", "%f")), IsUnproven("out of range"));
  EXPECT_THAT(shader.Check(Step(Op::OpConvertFToS, "%int", "%small_f")), IsApplicable());
  EXPECT_THAT(shader.Apply(Step(Op::OpUDiv, "%uint", "%x", "%odd")),
              testing::HasSubstr("+ %new = OpUDiv %uint %x %odd"));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%new"]));
}

TEST(InjectOperation, DistrustsAGuardThatMayBeReplaced) {
  EXPECT_THAT(
      Fixture(kShader).GivenIrrelevant("%uint_1").Check(Step(Op::OpUDiv, "%uint", "%x", "%odd")),
      IsUnproven("out of range"));
}

TEST(InjectOperation, DistrustsAGuardOfRelaxedPrecision) {
  Fixture shader({.annotations = "OpDecorate %odd RelaxedPrecision", .body = kShader.body});
  EXPECT_THAT(shader.Check(Step(Op::OpUDiv, "%uint", "%x", "%odd")), IsUnproven("out of range"));
}

TEST(InjectOperation, SuspectsTheBitsOfAComputedFloat) {
  Fixture shader(kShader);
  shader.Apply(Step(Op::OpBitcast, "%uint", "%f"));
  EXPECT_FALSE(shader.context().definedness().IsDefined(shader["%new"]));
}

TEST(InjectOperation, LetsNoFloatArithmeticDecideAnything) {
  Fixture shader(kShader);
  shader.Apply(Step(Op::OpFMul, "%float", "%f", "%f"));
  EXPECT_FALSE(shader.context().definedness().IsDefined(shader["%new"]));
}

TEST(InjectOperation, TakesOnlyWellTypedComputationsOnDefinedValues) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Step(Op::OpIAdd, "%uint", "%x", "%f")), IsInapplicable("well-typed"));
  EXPECT_THAT(shader.Check(Step(Op::OpLoad, "%uint", "%out")), IsInapplicable("well-typed"));
  EXPECT_THAT(shader.Check(Step(Op::OpIAdd, "%uint", "%x", "%u")), IsUnproven("undefined"));
}

}  // namespace
}  // namespace morph
