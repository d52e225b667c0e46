#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(StrengthenSynchronization, EmitsEachOfItsKinds) {
  const PassRuns runs =
      RunPass("strengthen_synchronization",
              Fixture({.body = "%r = OpAtomicIAdd %uint %out %uint_2 %uint_0 %x"}), 60);
  for (const char* kind : {"strengthen_memory_semantics", "widen_memory_scope"}) {
    EXPECT_GT(runs.Count(kind), 0) << kind;
  }
}

}  // namespace
}  // namespace morph
