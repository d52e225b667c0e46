#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceCopyMemoriesWithLoadsStores, KeepsMemoryOperands) {
  const PassRuns runs = RunPass("replace_copy_memories_with_loads_stores",
                                Fixture({.body = "OpCopyMemory %out %in_x Volatile"}));
  EXPECT_EQ(runs.Added(Op::OpLoad).size(), runs.variants.size());
  for (Inst load : runs.Added(Op::OpLoad)) EXPECT_EQ(load.word(at::OpLoad::kMemoryAccess), 1u);
}

}  // namespace
}  // namespace morph
