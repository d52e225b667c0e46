#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddCopyMemory, CopiesItsOwnMemoryToBothKindsOfVariable) {
  const PassRuns runs = RunPass(
      "add_copy_memory", Fixture({.variables = "%local = OpVariable %ptr_uint Function %uint_1"}));
  std::set<spv::StorageClass> classes;
  for (Inst variable : runs.Added(Op::OpVariable)) classes.insert(variable.type().storage_class());
  EXPECT_THAT(classes,
              testing::ElementsAre(spv::StorageClass::Private, spv::StorageClass::Function));
}

TEST(AddCopyMemory, LeavesSharedMemoryAlone) {
  EXPECT_THAT(RunPass("add_copy_memory", Fixture({})).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
