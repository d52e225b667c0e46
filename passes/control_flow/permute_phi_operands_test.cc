#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(PermutePhiOperands, NeverPicksTheIdentity) {
  Fixture shader({.body = TwoTripLoop()});
  const PassRuns runs = RunPass("permute_phi_operands", shader, 1);
  for (const Context& variant : runs.variants) {
    EXPECT_EQ(variant.module().def(shader.id("%i")).word(0), shader.id("%next"));
  }
}

}  // namespace
}  // namespace morph
