#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(SwapCommutableOperands, SwapsOnlyWhatCommutes) {
  const Fixture sum({.body = "%r = OpIAdd %uint %x %y\nOpStore %out %r"});
  EXPECT_GT(RunPass("swap_commutable_operands", sum).Count("swap_commutable_operands"), 0);
  EXPECT_THAT(
      RunPass("swap_commutable_operands", Fixture({.body = "%r = OpISub %uint %x %y"})).kinds,
      testing::IsEmpty());
}

}  // namespace
}  // namespace morph
