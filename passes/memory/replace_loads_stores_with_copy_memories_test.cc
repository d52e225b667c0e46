#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceLoadsStoresWithCopyMemories, ReplacesOnlyAStoreWhoseSourceIsUnchanged) {
  const PassRuns runs = RunPass("replace_loads_stores_with_copy_memories",
                                Fixture({.body = "OpStore %in_x %y\nOpStore %out %x"}));
  EXPECT_EQ(runs.Count("replace_load_store_with_copy_memory"), std::ssize(runs.variants));
}

}  // namespace
}  // namespace morph
