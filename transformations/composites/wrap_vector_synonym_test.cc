#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%v3uint = OpTypeVector %uint 3
                                              %v2float = OpTypeVector %float 2
                                              %three = OpConstantNull %v3uint
                                              %f = OpConstant %float 1.5
                                              %fs = OpConstantComposite %v2float %f %f)",
                                .body = R"(%xs = OpCompositeConstruct %v2uint %uint_0 %x
                                           %ys = OpCompositeConstruct %v2uint %uint_0 %y
                                           %difference = OpISub %uint %x %y
                                           %late = OpCopyObject %v2uint %ys
                                           %quotient = OpUDiv %uint %x %uint_2
                                           %less = OpULessThan %bool %x %y
                                           %square = OpFMul %float %f %f)"};

Fixture WithLanes() {
  Fixture shader(kShader);
  shader.GivenSynonyms("%xs[1]", "%x").GivenSynonyms("%ys[1]", "%y").GivenSynonyms("%fs[1]", "%f");
  return shader;
}

std::string Wrap(std::string_view inst, std::string_view first, std::string_view second,
                 int lane = 1) {
  return absl::Substitute(
      "wrap_vector_synonym { fresh_id: %new instruction_id: $0 vector_operand1: $1 "
      "vector_operand2: $2 scalar_position: $3 }",
      inst, first, second, lane);
}

TEST(WrapVectorSynonym, MakesALaneASynonym) {
  Fixture shader = WithLanes();
  EXPECT_THAT(shader.Apply(Wrap("%difference", "%xs", "%ys")),
              Changes(R"(  %ys = OpCompositeConstruct %v2uint %uint_0 %y
                         + %new = OpISub %v2uint %xs %ys)"));
  EXPECT_TRUE(shader.AreSynonyms("%new[1]", "%difference"));
  EXPECT_FALSE(shader.AreSynonyms("%new[0]", "%difference"));
}

TEST(WrapVectorSynonym, NeedsTheOperandsInThatLane) {
  Fixture shader = WithLanes();
  EXPECT_THAT(shader.Check(Wrap("%difference", "%ys", "%xs")), IsUnproven("not known to hold"));
  EXPECT_THAT(shader.Check(Wrap("%difference", "%xs", "%ys", 0)), IsUnproven("not known to hold"));
  EXPECT_THAT(shader.Check(Wrap("%difference", "%xs", "%ys", 2)), IsInapplicable("out of range"));
}

TEST(WrapVectorSynonym, IsUnprovenOnFloats) {
  EXPECT_THAT(WithLanes().Check(Wrap("%square", "%fs", "%fs")), IsUnproven("fused differently"));
}

TEST(WrapVectorSynonym, NeedsAnOperationThatAnyLaneCanTake) {
  Fixture shader = WithLanes();
  EXPECT_THAT(shader.Check(Wrap("%quotient", "%xs", "%ys")),
              IsInapplicable("operation that suits"));
  EXPECT_THAT(shader.Check(Wrap("%less", "%xs", "%ys")), IsInapplicable("type is missing"));
}

TEST(WrapVectorSynonym, NeedsAvailableVectorsThatMatch) {
  Fixture shader = WithLanes();
  EXPECT_THAT(shader.Check(Wrap("%difference", "%x", "%ys")), IsInapplicable("not a vector"));
  EXPECT_THAT(shader.Check(Wrap("%difference", "%xs", "%fs")), IsInapplicable("operand's type"));
  EXPECT_THAT(shader.Check(Wrap("%difference", "%xs", "%three")),
              IsInapplicable("differ in length"));
  EXPECT_THAT(shader.Check(Wrap("%difference", "%xs", "%late")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
