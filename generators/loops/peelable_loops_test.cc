#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(PeelableLoops, CompareAffineValues) {
  const Sample sample("peelable_loops");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpIEqual));
  EXPECT_TRUE(sample.Feeds(Op::OpIMul, Op::OpSLessThan));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpBranchConditional));
}

}  // namespace
}  // namespace morph::generator
