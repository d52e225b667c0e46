#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.variables = "%local = OpVariable %ptr_uint Function",
                                .body = R"(%less = OpULessThan %bool %x %y
                                           OpSelectionMerge %endif None
                                           OpBranchConditional %less %then %endif
                                           %then = OpLabel
                                           %single = OpPhi %uint %y %entry
                                           OpBranch %endif
                                           %endif = OpLabel
                                           %both = OpPhi %uint %x %entry %single %then
                                           OpBranch %loop
                                           %loop = OpLabel
                                           OpStore %out %both
                                           OpLoopMerge %end %loop None
                                           OpBranchConditional %true %end %loop
                                           %end = OpLabel)"};

std::string Split(std::string_view before) {
  return absl::StrCat("split_block { fresh_id: %new instruction_to_split_before ", before, " }");
}

TEST(SplitBlock, MakesTheNewBlockTheParentInLaterPhis) {
  EXPECT_THAT(Fixture(kShader).Apply(Split("@OpSelectionMerge")), Changes(R"(
        %less = OpULessThan %bool %x %y
      + OpBranch %new
      + %new = OpLabel
        %then = OpLabel
      - %single = OpPhi %uint %y %entry
      + %single = OpPhi %uint %y %new
        %endif = OpLabel
      - %both = OpPhi %uint %x %entry %single %then
      + %both = OpPhi %uint %x %new %single %then)"));
}

TEST(SplitBlock, TakesAlongOnlyAPhiWithOneParent) {
  EXPECT_THAT(Fixture(kShader).Apply(Split("@%single")),
              testing::HasSubstr("+ %single = OpPhi %uint %y %then"));
  EXPECT_THAT(Fixture(kShader).Check(Split("@%both")), IsInapplicable("several parents"));
}

TEST(SplitBlock, KeepsBothHalvesOfADeadBlockDead) {
  Fixture shader(kShader);
  shader.GivenDead("%then").Apply(Split("@OpBranch"));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%new")));
}

TEST(SplitBlock, KeepsTogetherWhatMustBe) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Split("@%then")), IsInapplicable("a label"));
  EXPECT_THAT(shader.Check(Split("@OpStore")), IsInapplicable("loop header"));
  EXPECT_THAT(shader.Check(Split("@OpBranchConditional")), IsInapplicable("stay with its branch"));
  EXPECT_THAT(shader.Check(Split("@%local")), IsInapplicable("leave its block"));
}

TEST(SplitBlock, KeepsASampledImageWithItsUse) {
  Fixture shader({.globals = R"(%Image = OpTypeImage %float 2D 0 0 0 1 Unknown
                                %Sampler = OpTypeSampler
                                %Sampled = OpTypeSampledImage %Image
                                %signature = OpTypeFunction %void %Image %Sampler)",
                  .functions = R"(%f = OpFunction %void None %signature
                                  %image = OpFunctionParameter %Image
                                  %sampler = OpFunctionParameter %Sampler
                                  %start = OpLabel
                                  %sampled = OpSampledImage %Sampled %image %sampler
                                  %between = OpCopyObject %uint %uint_0
                                  %again = OpImage %Image %sampled
                                  OpReturn
                                  OpFunctionEnd)"});
  EXPECT_THAT(shader.Check(Split("@%between")), IsInapplicable("leave its block"));
  EXPECT_THAT(shader.Check(Split("@%sampled")), IsApplicable());
}

}  // namespace
}  // namespace morph
