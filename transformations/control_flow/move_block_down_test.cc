#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpSelectionMerge %end None
                                           OpBranchConditional %true %then %else
                                           %then = OpLabel
                                           OpBranch %more
                                           %more = OpLabel
                                           OpStore %out %x
                                           OpBranch %end
                                           %else = OpLabel
                                           OpBranch %end
                                           %end = OpLabel)"};

std::string Move(std::string_view block) {
  return absl::StrCat("move_block_down { block_id: ", block, " }");
}

TEST(MoveBlockDown, SwapsItWithTheNext) {
  Fixture shader(kShader);
  shader.Apply(Move("%more"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(%else = OpLabel
                                                        OpBranch %end
                                                        %more = OpLabel
                                                        OpStore %out %x
                                                        OpBranch %end
                                                        %end = OpLabel)")));
}

TEST(MoveBlockDown, KeepsBlocksAfterTheirDominators) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Move("%x")), IsInapplicable("missing"));
  EXPECT_THAT(shader.Check(Move("%entry")), IsInapplicable("entry"));
  EXPECT_THAT(shader.Check(Move("%end")), IsInapplicable("last"));
  EXPECT_THAT(shader.Check(Move("%then")), IsInapplicable("dominates the next"));
}

TEST(MoveBlockDown, KeepsAnUnreachableUseAfterItsDefinition) {
  Fixture shader({.body = R"(OpBranch %live
                             %live = OpLabel
                             %sum = OpIAdd %uint %x %y
                             OpReturn
                             %unreachable = OpLabel
                             OpStore %out %sum)"});
  EXPECT_THAT(shader.Check(Move("%live")), IsInapplicable("unreachable"));
}

}  // namespace
}  // namespace morph
