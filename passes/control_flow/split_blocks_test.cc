
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(SplitBlocks, SplitsUntilTheBudgetIsSpent) {
  const PassRuns runs = RunPass("split_blocks", Fixture({}), 20);
  for (const Context& variant : runs.variants)
    EXPECT_EQ(variant.module().Functions().front().block_bound(), 21u);
}

}  // namespace
}  // namespace morph
