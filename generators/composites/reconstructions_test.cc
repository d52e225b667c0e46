#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Reconstructions, BuildFromExtracts) {
  const Sample sample("reconstructions");
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeExtract, Op::OpCompositeConstruct));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeConstruct, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeConstruct, Op::OpCompositeConstruct));
}

}  // namespace
}  // namespace morph::generator
