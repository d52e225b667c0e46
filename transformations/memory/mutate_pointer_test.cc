#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpDecorate %volatile Volatile",
                                .globals = R"(%other_0 = OpConstant %uint 0
                  %Pair = OpTypeStruct %uint %bool
                  %pair_0 = OpConstantComposite %Pair %uint_0 %false
                  %mixed_0 = OpConstantComposite %Pair %other_0 %false
                  %ptr_Pair = OpTypePointer Function %Pair
                  %ptr_vector = OpTypePointer Function %v2uint
                  %null = OpConstantNull %v2uint
                  %ptr_shared = OpTypePointer Workgroup %uint
                  %shared = OpVariable %ptr_shared Workgroup
                  %ptr_input = OpTypePointer Input %uint
                  %input = OpVariable %ptr_input Input)",
                                .variables = R"(%local = OpVariable %ptr_uint Function %uint_1
                    %pair = OpVariable %ptr_Pair Function
                    %vector = OpVariable %ptr_vector Function
                    %volatile = OpVariable %ptr_uint Function)",
                                .body = R"(OpStore %shared %x
               %anywhere = OpAccessChain %ptr_uint %vector %x
               OpSelectionMerge %end None
               OpBranchConditional %true %end %dead
               %dead = OpLabel
               OpBranch %end
               %end = OpLabel
               %kept = OpLoad %uint %local
               OpStore %out %kept)"};

std::string Mutate(std::string_view pointer, std::string_view before = "@%kept") {
  return absl::Substitute("mutate_pointer { fresh_id: %new pointer_id: $0 insert_before $1 }",
                          pointer, before);
}

TEST(MutatePointer, StoresAnIrrelevantZeroAndRestores) {
  EXPECT_THAT(Fixture(kShader).GivenIrrelevant("%other_0").Apply(Mutate("%local")),
              Changes(R"(  %end = OpLabel
                         + %new = OpLoad %uint %local
                         + OpStore %local %other_0
                         + OpStore %local %new)"));
}

TEST(MutatePointer, PrefersIrrelevantPartsButDoesWithoutAny) {
  EXPECT_THAT(Fixture(kShader)
                  .GivenIrrelevant("%other_0")
                  .GivenIrrelevant("%mixed_0")
                  .Apply(Mutate("%pair")),
              testing::HasSubstr("OpStore %pair %mixed_0"));
  EXPECT_THAT(Fixture(kShader).Apply(Mutate("%pair")), testing::HasSubstr("OpStore %pair %pair_0"));
}

TEST(MutatePointer, IsUnprovenInLiveCodeWhereItCouldBeSeen) {
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Mutate("%shared")), IsUnproven("another invocation"));
  EXPECT_THAT(shader.Check(Mutate("%volatile")), IsUnproven("volatile"));
  EXPECT_THAT(shader.Check(Mutate("%anywhere")), IsUnproven("out of bounds"));
  EXPECT_THAT(shader.Check(Mutate("%shared", "@OpBranch")), IsApplicable());
}

TEST(MutatePointer, NeedsWritableMemoryAndAZero) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Mutate("%input")), IsInapplicable("read-only"));
  EXPECT_THAT(shader.Check(Mutate("%vector")), IsInapplicable("no zero"));
  EXPECT_THAT(shader.Check(Mutate("%anywhere", "@%x")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
