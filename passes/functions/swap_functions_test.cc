#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(SwapFunctions, ReordersFunctions) {
  Fixture shader({.functions = R"(%f = OpFunction %void None %fn
                                  %f_entry = OpLabel
                                  OpReturn
                                  OpFunctionEnd)"});
  for (const Context& variant : RunPass("swap_functions", shader, 1).variants) {
    EXPECT_TRUE(
        variant.module().def(shader.id("%f")).IsBefore(variant.module().def(shader.id("%main"))));
  }
}

TEST(SwapFunctions, LeavesALoneFunction) {
  EXPECT_EQ(RunPass("swap_functions", Fixture({})).Count("swap_two_functions"), 0);
}

}  // namespace
}  // namespace morph
