#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Swaps, ComeAsVariablesAndAsPhis) {
  const Sample sample("swaps");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpVariable, Op::OpStore));
}

}  // namespace
}  // namespace morph::generator
