
#include "core/analysis/pointers.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddAccessChains, StaysInBoundsWithRunTimeIndices) {
  const Fixture shader({.globals = R"(%array = OpTypeArray %v2uint %uint_2
                                      %ptr_array = OpTypePointer Function %array)",
                        .variables = "%local = OpVariable %ptr_array Function"});
  const PassRuns runs = RunPass("add_access_chains", shader);
  EXPECT_THAT(runs.Added(Op::OpSelect), testing::Not(testing::IsEmpty()));
  for (Inst chain : runs.Added(Op::OpAccessChain)) EXPECT_TRUE(IsAlwaysInBounds(chain));
}

}  // namespace
}  // namespace morph
