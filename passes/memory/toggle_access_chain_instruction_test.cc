#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ToggleAccessChainInstruction, TogglesOnlyWhatIsInBounds) {
  Fixture shader({.globals = "%ptr_vector = OpTypePointer Function %v2uint",
                  .variables = "%vector = OpVariable %ptr_vector Function",
                  .body = R"(%bit = OpBitwiseAnd %uint %x %uint_1
                             %anywhere = OpAccessChain %ptr_uint %vector %bit)"});
  const PassRuns runs = RunPass("toggle_access_chain_instruction", shader);
  EXPECT_GT(runs.Count("toggle_access_chain_instruction"), 100);
  for (const Context& variant : runs.variants) {
    EXPECT_TRUE(variant.module().def(shader.id("%anywhere")).Is(Op::OpAccessChain));
  }
}

}  // namespace
}  // namespace morph
