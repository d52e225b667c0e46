#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermuteBlocks, ReachesSeveralLayouts) {
  const Fixture shader({.body = R"(OpSelectionMerge %end None
                                   OpBranchConditional %true %then %else
                                   %then = OpLabel
                                   OpBranch %end
                                   %else = OpLabel
                                   OpBranch %end
                                   %end = OpLabel)"});
  std::set<Id> second_blocks;
  for (const Context& variant : RunPass("permute_blocks", shader).variants) {
    second_blocks.insert(variant.module().Functions().front().entry().next().id());
  }
  EXPECT_THAT(second_blocks, testing::SizeIs(3));
}

}  // namespace
}  // namespace morph
