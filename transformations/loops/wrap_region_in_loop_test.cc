#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::string Wrap(std::string_view entry, std::string_view exit) {
  return absl::Substitute(
      "wrap_region_in_loop { entry_block_id: $0 exit_block_id: $1 header_fresh_id: %h "
      "continue_fresh_id: %c merge_fresh_id: %m }",
      entry, exit);
}

TEST(WrapRegionInLoop, KeepsThePhisOnBothSides) {
  Fixture shader({.body = IfElse({.yes = "%a = OpPhi %uint %x %entry",
                                  .join = "%r = OpPhi %uint %a %yes %y %no \n OpStore %out %r"})});
  EXPECT_THAT(shader.Apply(Wrap("%yes", "%yes")),
              testing::AllOf(testing::HasSubstr("+ OpLoopMerge %m %c None"),
                             testing::HasSubstr("+ %a = OpPhi %uint %x %h"),
                             testing::HasSubstr("+ OpBranchConditional %false %h %m"),
                             testing::HasSubstr("+ %r = OpPhi %uint %a %m %y %no")));
}

TEST(WrapRegionInLoop, NeedsAWholeRegionWithOneWayIn) {
  Fixture shader({.body = TwoTripLoop()});
  EXPECT_THAT(shader.Check(Wrap("%body", "%done")), IsInapplicable("structured region"));
  EXPECT_THAT(shader.Check(Wrap("%latch", "%latch")), IsInapplicable("continue target"));
  EXPECT_THAT(shader.Check(Wrap("%entry", "%entry")), IsInapplicable("one predecessor"));
}

}  // namespace
}  // namespace morph
