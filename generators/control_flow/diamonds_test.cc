#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(Diamonds, ChooseAmongGuardedOperationsAndOtherPhis) {
  const Sample sample("diamonds");
  EXPECT_TRUE(sample.Feeds(Op::OpUDiv, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpPhi, Op::OpPhi));
  EXPECT_TRUE(sample.Feeds(Op::OpConstantComposite, Op::OpPhi));
}

}  // namespace
}  // namespace morph::generator
