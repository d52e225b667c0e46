#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceLinearAlgebraInstructions, SpellsOutEachOnce) {
  const Fixture shader({.globals = R"(%v2 = OpTypeVector %float 2
                                      %m2 = OpTypeMatrix %v2 2
                                      %v = OpConstantNull %v2)",
                        .body = R"(%m = OpOuterProduct %m2 %v %v
                                   %square = OpMatrixTimesMatrix %m2 %m %m)"});
  const PassRuns runs = RunPass("replace_linear_algebra_instructions", shader);
  EXPECT_EQ(runs.Count("replace_linear_algebra_instruction"), 2 * std::ssize(runs.variants));
}

}  // namespace
}  // namespace morph
