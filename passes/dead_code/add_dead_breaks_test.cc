
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddDeadBreaks, BreaksOutOfASwitchWithValuesForItsPhis) {
  Fixture shader({.body = R"(OpSelectionMerge %end None
                             OpSwitch %x %end 1 %case
                             %case = OpLabel
                             OpBranch %more
                             %more = OpLabel
                             OpBranch %end
                             %end = OpLabel
                             %phi = OpPhi %uint %x %entry %y %more
                             OpStore %out %phi)",
                  .version = Version(1, 6)});
  const PassRuns runs = RunPass("add_dead_breaks", shader);
  for (const Context& variant : runs.variants)
    EXPECT_EQ(variant.module().def(shader.id("%phi")).word_count(), 6u);
}

}  // namespace
}  // namespace morph
