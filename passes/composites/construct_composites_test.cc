#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ConstructComposites, BuildsVectorsOfScalarsAndOfShorterVectors) {
  const PassRuns runs =
      RunPass("construct_composites", Fixture({.globals = "%v4uint = OpTypeVector %uint 4"}));
  std::set<uint32_t> part_counts;
  for (Inst inst : runs.Added(Op::OpCompositeConstruct)) {
    if (inst.type().component_count() == 4) part_counts.insert(inst.word_count());
  }
  EXPECT_THAT(part_counts, testing::IsSupersetOf({3u, 4u}));
}

}  // namespace
}  // namespace morph
