#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(MemberReads, ExtractFromLoads) {
  const Sample sample("member_reads");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpCompositeExtract, Op::OpCompositeExtract));
}

}  // namespace
}  // namespace morph::generator
