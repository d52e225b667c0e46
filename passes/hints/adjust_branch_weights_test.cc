#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AdjustBranchWeights, WeighsConditionalBranches) {
  Fixture shader({.body = R"(OpSelectionMerge %end None
                             OpBranchConditional %true %then %end
                             %then = OpLabel
                             OpBranch %end
                             %end = OpLabel)"});
  for (const Context& variant : RunPass("adjust_branch_weights", shader).variants) {
    const Inst branch = variant.module().block(shader.id("%entry")).terminator();
    EXPECT_EQ(branch.WordsFrom(at::OpBranchConditional::kBranchWeights).size(), 2u);
  }
}

}  // namespace
}  // namespace morph
