
#include "core/analysis/pointers.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddLoads, ReadsOnlyItsOwnMemoryInLiveCode) {
  const PassRuns runs =
      RunPass("add_loads", Fixture({.variables = "%local = OpVariable %ptr_uint Function"}));
  EXPECT_GT(runs.Count("load"), 100);
  for (Inst load : runs.Added(Op::OpLoad))
    EXPECT_TRUE(IsInvocationPrivate(load.operand(at::OpLoad::kPointer)));
}

}  // namespace
}  // namespace morph
