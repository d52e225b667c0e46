#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(InvariantBranches, TakeSelectorsFromEverySource) {
  const Sample sample("invariant_branches");
  for (Op source : {Op::OpLoad, Op::OpSpecConstant, Op::OpFunctionParameter}) {
    EXPECT_TRUE(sample.Feeds(source, Op::OpSwitch));
  }
}

}  // namespace
}  // namespace morph::generator
