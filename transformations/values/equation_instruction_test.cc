#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%undefined = OpUndef %uint
                                              %v2float = OpTypeVector %float 2
                                              %v3uint = OpTypeVector %uint 3
                                              %floats = OpConstantNull %v2float
                                              %three = OpConstantNull %v3uint)",
                                .body = R"(%shifted = OpShiftLeftLogical %uint %uint_1 %y
                                           OpStore %out %x
                                           %late = OpIMul %uint %x %y)"};

std::string Equation(std::string_view result, Op opcode, std::string_view operands) {
  return absl::Substitute(
      "equation_instruction { fresh_id: $0 opcode: $1 in_operand_id: [$2] "
      "instruction_to_insert_before @OpStore }",
      result, static_cast<int>(opcode), operands);
}

// Whether (%x + b) - b is known to be %x.
bool Cancels(Fixture shader, std::string_view b) {
  shader.Apply(Equation("%sum", Op::OpIAdd, absl::StrCat("%x, ", b)));
  shader.Apply(Equation("%back", Op::OpISub, absl::StrCat("%sum, ", b)));
  return shader.AreSynonyms("%back", "%x");
}

TEST(EquationInstruction, AddsTheInstruction) {
  EXPECT_THAT(Fixture(kShader).Apply(Equation("%new", Op::OpIAdd, "%x, %y")), Changes(R"(
        %shifted = OpShiftLeftLogical %uint %uint_1 %y
      + %new = OpIAdd %uint %x %y)"));
}

TEST(EquationInstruction, CancelsOnlyDefinedAndRelevantValues) {
  EXPECT_TRUE(Cancels(Fixture(kShader), "%y"));
  EXPECT_FALSE(Cancels(Fixture(kShader), "%undefined"));
  EXPECT_FALSE(Cancels(Fixture(kShader), "%shifted"));
  EXPECT_FALSE(Cancels(Fixture(kShader).GivenIrrelevant("%y"), "%y"));
}

TEST(EquationInstruction, FoldsConstants) {
  Fixture shader(kShader);
  shader.Apply(Equation("%two", Op::OpIAdd, "%uint_1, %uint_1"));
  shader.Apply(Equation("%one", Op::OpISub, "%uint_2, %uint_1"));
  EXPECT_TRUE(shader.AreSynonyms("%two", "%uint_2"));
  EXPECT_TRUE(shader.AreSynonyms("%one", "%uint_1"));
}

TEST(EquationInstruction, ConvertsButLearnsNothingThroughAFloat) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Equation("%f", Op::OpBitcast, "%x")),
              testing::HasSubstr("OpBitcast %float"));
  EXPECT_THAT(shader.Apply(Equation("%i", Op::OpBitcast, "%f")),
              testing::HasSubstr("OpBitcast %int"));
  EXPECT_FALSE(shader.AreSynonyms("%i", "%x"));
  EXPECT_THAT(shader.Apply(Equation("%v", Op::OpBitcast, "%floats")),
              testing::HasSubstr("OpBitcast %v2uint"));
  EXPECT_THAT(shader.Apply(Equation("%w", Op::OpConvertUToF, "%v")),
              testing::HasSubstr("OpConvertUToF %v2float"));
}

TEST(EquationInstruction, ChecksItsOperands) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpSNegate, "%late")),
              IsInapplicable("unavailable"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpIAdd, "%x")), IsInapplicable("do not suit"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpIAdd, "")), IsInapplicable("do not suit"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpIMul, "%x, %y")), IsInapplicable("do not suit"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpLogicalNot, "%x")),
              IsInapplicable("do not suit"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpConvertSToF, "%three")),
              IsInapplicable("no result type"));
  EXPECT_THAT(shader.Check(Equation("%new", Op::OpConvertSToF, "%floats")),
              IsInapplicable("no result type"));
}

}  // namespace
}  // namespace morph
