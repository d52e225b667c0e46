#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpBranch %loop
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
                                           OpBranch %back
                                           %back = OpLabel
                                           OpBranchConditional %true %end %loop
                                           %end = OpLabel
                                           %phi = OpPhi %uint %y %back
                                           OpStore %out %sum)"};

std::string Break(std::string_view from, std::string_view to, std::string_view phis = "%x",
                  bool condition = true) {
  return absl::Substitute(
      "add_dead_break { from_block: $0 to_block: $1 phi_id: [$2] break_condition_value: $3 }", from,
      to, phis, condition);
}

TEST(AddDeadBreak, LeavesALoopFromInsideASelection) {
  EXPECT_THAT(Fixture(kShader).Apply(Break("%then", "%end", "%sum", false)), Changes(R"(
        %then = OpLabel
      - OpBranch %endif
      + OpBranchConditional %false %end %endif
        %end = OpLabel
      - %phi = OpPhi %uint %y %back
      + %phi = OpPhi %uint %y %back %sum %then)"));
}

TEST(AddDeadBreak, RepeatsALabelOnlyBeforeVersion16) {
  EXPECT_THAT(Fixture(kShader).Apply(Break("%then", "%endif", "")),
              testing::HasSubstr("+ OpBranchConditional %true %endif %endif"));
  ShaderText newer = kShader;
  newer.version = Version(1, 6);
  EXPECT_THAT(Fixture(newer).Check(Break("%then", "%endif", "")),
              IsInapplicable("labels would be equal"));
}

TEST(AddDeadBreak, KeepsDefinitionsDominatingTheirUses) {
  EXPECT_THAT(Fixture(kShader).Check(Break("%early", "%end")),
              IsInapplicable("would not dominate"));
}

TEST(AddDeadBreak, KeepsTheStructure) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Break("%x", "%end")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check(Break("%if", "%end")), IsInapplicable("does not end in OpBranch"));
  for (std::string_view from : {"%entry", "%continue"}) {
    EXPECT_THAT(shader.Check(Break(from, "%end")), IsInapplicable("may break to"));
  }
  EXPECT_THAT(shader.Check(Break("%early", "%endif")), IsInapplicable("may break to"));
}

TEST(AddDeadBreak, NeedsAValueForEachPhi) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Break("%then", "%end", "")), IsInapplicable("has no value"));
  EXPECT_THAT(shader.Check(Break("%then", "%end", "%true")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Break("%then", "%end", "%phi")), IsInapplicable("not available"));
}

}  // namespace
}  // namespace morph
