#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Derivatives, AreTakenAfterMergesAndInCallees) {
  const Sample sample("derivatives");
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpDPdx));
  EXPECT_TRUE(sample.Feeds(Op::OpFunctionParameter, Op::OpFwidth));
}

}  // namespace
}  // namespace morph::generator
