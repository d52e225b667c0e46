#include "core/analysis/regions.h"

#include <string_view>
#include <vector>

#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

std::vector<Block> Blocks(Fixture& shader, const std::vector<std::string_view>& names) {
  std::vector<Block> blocks;
  blocks.reserve(names.size());
  for (std::string_view name : names) blocks.push_back(shader.block(name));
  return blocks;
}

Region RegionOf(Fixture& shader, std::string_view entry, std::string_view exit,
                uint32_t most = 99) {
  return {shader.context().flow(), shader.block(entry), shader.block(exit), most};
}

TEST(Region, ListsItsBlocksInLayoutOrder) {
  Fixture shader({.body = TwoTripLoop()});
  const Region region = RegionOf(shader, "%entry", "%done");
  EXPECT_TRUE(region.blocks() == Blocks(shader, {"%entry", "%loop", "%body", "%latch", "%done"}));
  EXPECT_TRUE(region.RespectsConstructs());
  EXPECT_FALSE(RegionOf(shader, "%entry", "%done", 4));
}

TEST(Region, HasOneEntryAndOneExit) {
  Fixture shader({.body = TwoTripLoop(IfElse({}))});
  EXPECT_TRUE(RegionOf(shader, "%body", "%join"));
  EXPECT_TRUE(RegionOf(shader, "%entry", "%loop"));
  EXPECT_FALSE(RegionOf(shader, "%yes", "%join"));
  EXPECT_FALSE(RegionOf(shader, "%body", "%yes"));
  EXPECT_FALSE(RegionOf(shader, "%loop", "%latch"));
  EXPECT_FALSE(RegionOf(shader, "%absent", "%join"));
}

TEST(Region, MayCutAcrossAConstruct) {
  Fixture shader({.body = TwoTripLoop()});
  EXPECT_TRUE(RegionOf(shader, "%body", "%latch"));
  EXPECT_FALSE(RegionOf(shader, "%body", "%latch").RespectsConstructs());
  EXPECT_TRUE(RegionOf(shader, "%latch", "%latch").RespectsConstructs());
}

TEST(Region, NotesUnreachablePredecessors) {
  Fixture shader({.body = "OpBranch %end\n%lost = OpLabel\nOpBranch %end\n%end = OpLabel"});
  EXPECT_TRUE(RegionOf(shader, "%entry", "%end").HasUnreachablePredecessor());
  EXPECT_FALSE(RegionOf(shader, "%end", "%end").HasUnreachablePredecessor());
}

}  // namespace
}  // namespace morph
