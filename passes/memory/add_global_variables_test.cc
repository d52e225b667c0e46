
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddGlobalVariables, AddsIrrelevantPrivateVariables) {
  const PassRuns runs = RunPass("add_global_variables", Fixture({.version = Version(1, 6)}));
  EXPECT_GT(runs.Count("add_global_variable"), 100);
  for (Inst variable : runs.Added(Op::OpVariable))
    EXPECT_EQ(variable.type().storage_class(), spv::StorageClass::Private);
  const Context& variant = runs.variants.front();
  EXPECT_TRUE(variant.facts().HasIrrelevantPointee(runs.Added(Op::OpVariable).front()));
}

TEST(AddGlobalVariables, LeavesKernelsAlone) {
  EXPECT_THAT(RunPass("add_global_variables", Fixture(EmptyKernel())).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
