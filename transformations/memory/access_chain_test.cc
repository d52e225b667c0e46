#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = R"(%Pair = OpTypeStruct %uint %v2uint
                  %ptr_Pair = OpTypePointer Function %Pair
                  %other_1 = OpConstant %uint 1
                  %undefined = OpUndef %uint)",
                                .variables = "%pair = OpVariable %ptr_Pair Function",
                                .body = "%shifted = OpShiftLeftLogical %uint %x %y"};

std::string Chain(
    std::string_view indices,
    std::string_view more = "fresh_ids_for_clamping { first: %fits second: %clamped }") {
  return absl::Substitute(
      "access_chain { fresh_id: %new pointer_id: %pair index_id: [$0] instruction_to_insert_before "
      "@OpReturn $1 }",
      indices, more);
}

TEST(AccessChain, ClampsAllButStructIndices) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenIrrelevantPointee("%pair").Apply(Chain("%uint_1, %x")),
              Changes(R"(  %shifted = OpShiftLeftLogical %uint %x %y
                         + %fits = OpULessThanEqual %bool %x %uint_1
                         + %clamped = OpSelect %uint %fits %x %uint_1
                         + %new = OpAccessChain %ptr_uint %pair %uint_1 %clamped)"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
}

TEST(AccessChain, TrustsNoClampOfAnUndefinedOrIrrelevantIndex) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Chain("%uint_1, %undefined")), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.Check(Chain("%uint_1, %shifted")), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.GivenIrrelevant("%y").Check(Chain("%uint_1, %y")),
              IsUnproven("index is irrelevant"));
}

TEST(AccessChain, PassesOverAnIrrelevantBoundOnlyIfAsked) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%uint_1");
  EXPECT_THAT(shader.Check(Chain("%other_1, %x")), IsUnproven("bound is irrelevant"));
  EXPECT_THAT(
      shader.Apply(
          Chain("%other_1, %x",
                "relevant_bounds: true fresh_ids_for_clamping { first: %fits second: %clamped }")),
      testing::HasSubstr("OpSelect %uint %fits %x %other_1"));
}

TEST(AccessChain, NeedsIndicesThatFitAndTheResultsType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Chain("%x")), IsInapplicable("not a 32-bit constant in range"));
  EXPECT_THAT(shader.Check(Chain("%uint_2")), IsInapplicable("not a 32-bit constant in range"));
  EXPECT_THAT(shader.Check(Chain("%uint_0, %uint_0")), IsInapplicable("goes into a scalar"));
  EXPECT_THAT(shader.Check(Chain("%uint_1, %true")), IsInapplicable("not an integer"));
  EXPECT_THAT(shader.Check(Chain("%uint_1, %x", "")), IsInapplicable("too few fresh ids"));
  EXPECT_THAT(shader.Check(Chain("%uint_1")), IsInapplicable("pointer type is missing"));
}

}  // namespace
}  // namespace morph
