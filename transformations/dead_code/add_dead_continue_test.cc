#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
    OpBranch %loop
    %loop = OpLabel
    OpLoopMerge %end %continue None
    OpBranch %early
    %early = OpLabel
    OpBranch %if
    %if = OpLabel
    %sum = OpIAdd %uint %x %y
    OpSelectionMerge %endif None
    OpBranchConditional %true %then %endif
    %then = OpLabel
    OpBranch %endif
    %endif = OpLabel
    OpBranch %continue
    %continue = OpLabel
    %phi = OpPhi %uint %y %endif
    OpStore %out %sum
    OpBranch %back
    %back = OpLabel
    OpBranchConditional %true %end %loop
    %end = OpLabel)"};

std::string Continue(std::string_view from, std::string_view phis = "%x") {
  return absl::Substitute("add_dead_continue { from_block: $0 phi_id: [$1] }", from, phis);
}

TEST(AddDeadContinue, ContinuesFromInsideASelection) {
  EXPECT_THAT(Fixture(kShader).Apply(Continue("%then")), Changes(R"(
        %then = OpLabel
      - OpBranch %endif
      + OpBranchConditional %false %continue %endif
        %continue = OpLabel
      - %phi = OpPhi %uint %y %endif
      + %phi = OpPhi %uint %y %endif %x %then)"));
}

TEST(AddDeadContinue, NeedsABranchInTheBodyOfALoop) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Continue("%x")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check(Continue("%entry")), IsInapplicable("body of a loop"));
  EXPECT_THAT(shader.Check(Continue("%continue")), IsInapplicable("body of a loop"));
  EXPECT_THAT(shader.Check(Continue("%if")), IsInapplicable("does not end in OpBranch"));
}

TEST(AddDeadContinue, KeepsEveryValueAvailable) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Continue("%early")), IsInapplicable("would not dominate"));
  EXPECT_THAT(shader.Check(Continue("%loop")), IsInapplicable("would not dominate"));
  EXPECT_THAT(shader.Check(Continue("%then", "")), IsInapplicable("phi has no value"));
  EXPECT_THAT(shader.GivenIrrelevant("%false").Check(Continue("%then")),
              IsInapplicable("constant is missing"));
}

}  // namespace
}  // namespace morph
