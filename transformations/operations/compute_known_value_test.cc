#include <initializer_list>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Step(Op opcode, std::string_view type, std::initializer_list<std::string_view> ids,
                 std::string_view result = "%new") {
  std::string operands;
  for (std::string_view id : ids)
    absl::SubstituteAndAppend(&operands, "input_operand { operand_type: 1 operand_data: $0 } ", id);
  return absl::Substitute(
      "compute_known_value { instruction { opcode: $0 result_type_id: $1 result_id: $2 $3 } "
      "insert_before @OpReturn }",
      static_cast<int>(opcode), type, result, operands);
}

Fixture Shader(std::string_view annotations = "") {
  return Fixture({.annotations = annotations,
                  .globals = R"(%seven = OpConstant %int 7
                                %minus_1 = OpConstant %int -1
                                %minus_3 = OpConstant %int -3
                                %least = OpConstant %int -2147483648
                                %k32 = OpConstant %uint 32
                                %special = OpSpecConstant %int 7
                                %pair = OpConstantComposite %v2uint %uint_1 %uint_0
                                %quarter = OpConstant %float 0.25
                                %tenth = OpConstant %float 0.1
                                %three = OpConstant %float 3
                                %large = OpConstant %float 16777216
                                %larger = OpConstant %float 16777218
                                %denormal = OpConstant %float 0x1p-140)",
                  .body = R"(%hidden = OpISub %uint %x %x
                             %sum = OpIAdd %int %seven %minus_3)"});
}

TEST(ComputeKnownValue, NeedsNoGuard) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Apply(Step(Op::OpSDiv, "%int", {"%seven", "%minus_3"})),
              testing::HasSubstr("+ %new = OpSDiv %int %seven %minus_3"));
  // Its result, -2, is known in turn.
  shader.Apply(Step(Op::OpSDiv, "%int", {"%least", "%new"}, "%next"));
  EXPECT_TRUE(shader.context().definedness().IsDefined(shader["%next"]));
}

TEST(ComputeKnownValue, RefusesWhatIsUndefined) {
  Fixture shader = Shader();
  for (const std::string& step : {Step(Op::OpSDiv, "%int", {"%least", "%minus_1"}),
                                  Step(Op::OpSRem, "%int", {"%seven", "%minus_3"}),
                                  Step(Op::OpUDiv, "%v2uint", {"%pair", "%pair"}),
                                  Step(Op::OpShiftLeftLogical, "%uint", {"%uint_1", "%k32"})}) {
    EXPECT_THAT(shader.Check(step), IsUnproven("undefined")) << step;
  }
}

TEST(ComputeKnownValue, RefusesWhatIsInexact) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check(Step(Op::OpFMul, "%float", {"%three", "%quarter"})), IsApplicable());
  for (const std::string& step :
       {Step(Op::OpFMul, "%float", {"%three", "%tenth"}),
        Step(Op::OpFDiv, "%float", {"%three", "%quarter"}),
        Step(Op::OpBitcast, "%uint", {"%denormal"}), Step(Op::OpBitcast, "%float", {"%minus_1"})}) {
    EXPECT_THAT(shader.Check(step), IsUnproven("inexact")) << step;
  }
}

TEST(ComputeKnownValue, AllowsForRegrouping) {
  Fixture shader = Shader();
  shader.Apply(Step(Op::OpFSub, "%float", {"%larger", "%large"}, "%two"));
  EXPECT_THAT(shader.Check(Step(Op::OpFAdd, "%float", {"%two", "%quarter"})),
              IsUnproven("inexact"));
}

TEST(ComputeKnownValue, KnowsAZeroButNotItsSign) {
  Fixture shader = Shader();
  shader.Apply(Step(Op::OpFSub, "%float", {"%three", "%three"}, "%zero"));
  EXPECT_THAT(shader.Check(Step(Op::OpFOrdLessThan, "%bool", {"%zero", "%three"})), IsApplicable());
  EXPECT_THAT(shader.Check(Step(Op::OpBitcast, "%uint", {"%zero"})), IsUnproven("inexact"));
}

TEST(ComputeKnownValue, KnowsAHiddenValueByItsSynonym) {
  const std::string step = Step(Op::OpNot, "%uint", {"%hidden"});
  EXPECT_THAT(Shader().Check(step), IsUnproven("not known"));
  EXPECT_THAT(Shader().GivenSynonyms("%hidden", "%uint_0").Check(step), IsApplicable());
}

TEST(ComputeKnownValue, DistrustsWhatMayChange) {
  const std::string step = Step(Op::OpNot, "%int", {"%sum"});
  EXPECT_THAT(Shader().Check(step), IsApplicable());
  EXPECT_THAT(Shader().GivenIrrelevant("%seven").Check(step), IsUnproven("not known"));
  EXPECT_THAT(Shader("OpDecorate %sum RelaxedPrecision").Check(step), IsUnproven("not known"));
  EXPECT_THAT(Shader().Check(Step(Op::OpNot, "%int", {"%special"})), IsUnproven("not known"));
}

TEST(ComputeKnownValue, MustBeWellTyped) {
  EXPECT_THAT(Shader().Check(Step(Op::OpIAdd, "%int", {"%seven", "%three"})),
              IsInapplicable("well-typed"));
}

}  // namespace
}  // namespace morph
