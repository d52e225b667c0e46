#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpName %out \"out\"",
                                .globals = "%ptr_vector = OpTypePointer Function %v2uint",
                                .variables = "%vector = OpVariable %ptr_vector Function",
                                .body = R"(%bit = OpBitwiseAnd %uint %x %uint_1
               %plain = OpAccessChain %ptr_uint %vector %bit
               %promised = OpInBoundsAccessChain %ptr_uint %vector %bit
               OpSelectionMerge %end None
               OpBranchConditional %true %end %dead
               %dead = OpLabel
               %unused = OpAccessChain %ptr_uint %vector %x
               OpBranch %end
               %end = OpLabel
               OpStore %out %x)"};

std::string Toggle(std::string_view chain) {
  return absl::Substitute("toggle_access_chain_instruction { instruction_descriptor @$0 }", chain);
}

TEST(ToggleAccessChainInstruction, PromisesWhatIsKnown) {
  EXPECT_THAT(Fixture(kShader).Apply(Toggle("%out")), Changes(R"(  %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      + %out = OpInBoundsAccessChain %buffer_uint %buffer %uint_2)"));
}

TEST(ToggleAccessChainInstruction, DropsAnyPromiseAndKeepsFacts) {
  Fixture shader(kShader);
  shader.GivenIrrelevantPointee("%promised").Apply(Toggle("%promised"));
  EXPECT_TRUE(shader["%promised"].Is(Op::OpAccessChain));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%promised"]));
}

TEST(ToggleAccessChainInstruction, PromisesAnythingOnlyInDeadCode) {
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Toggle("%plain")), IsUnproven("out of bounds"));
  EXPECT_THAT(shader.Check(Toggle("%unused")), IsApplicable());
}

TEST(ToggleAccessChainInstruction, NeedsAnAccessChain) {
  EXPECT_THAT(Fixture(kShader).Check(Toggle("%x")), IsInapplicable("not an access chain"));
}

}  // namespace
}  // namespace morph
