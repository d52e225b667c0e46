#include <vector>

#include "core/ir/decorations.h"
#include "testing/flow_shapes.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(DuplicateRegionsWithSelections, SplitsBlocksToMakeRegions) {
  const PassRuns runs =
      RunPass("duplicate_regions_with_selections", Fixture({.body = "OpStore %out %x"}));
  EXPECT_GT(runs.Count("duplicate_region_with_selection"), 0);
}

TEST(DuplicateRegionsWithSelections, KeepsDecorations) {
  const Fixture shader({.annotations = "OpDecorate %product NoContraction",
                        .body = TwoTripLoop(IfElse({.yes = "%product = OpIMul %uint %x %y"}))});
  const PassRuns runs = RunPass("duplicate_regions_with_selections", shader);
  const std::vector<Inst> copies = runs.Added(Op::OpIMul);
  EXPECT_FALSE(copies.empty());
  for (Inst copy : copies) EXPECT_TRUE(HasDecoration(copy, spv::Decoration::NoContraction));
}

TEST(DuplicateRegionsWithSelections, BranchesOnTheInvocationsId) {
  const PassRuns runs =
      RunPass("duplicate_regions_with_selections", Fixture({.body = "OpStore %out %x"}));
  EXPECT_GT(runs.Count("add_built_in_input"), 0);
  EXPECT_GT(runs.Count("duplicate_region_with_selection"), 0);
}

}  // namespace
}  // namespace morph
