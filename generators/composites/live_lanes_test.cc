#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(LiveLanes, AreExtractedFromOperations) {
  const Sample sample("live_lanes");
  EXPECT_TRUE(sample.Feeds(GLSLstd450FMix, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeConstruct, GLSLstd450FMix));
  EXPECT_TRUE(sample.Feeds(Op::OpIAdd, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpVectorShuffle, Op::OpPhi));
}

}  // namespace
}  // namespace morph::generator
