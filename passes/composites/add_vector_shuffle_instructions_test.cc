#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddVectorShuffleInstructions, MakesVectorsOfEverySize) {
  const PassRuns runs = RunPass("add_vector_shuffle_instructions",
                                Fixture({.body = "%v = OpCompositeConstruct %v2uint %x %y"}));
  std::set<uint32_t> sizes;
  for (Inst shuffle : runs.Added(Op::OpVectorShuffle))
    sizes.insert(shuffle.type().component_count());
  EXPECT_THAT(sizes, testing::ElementsAre(2, 3, 4));
}

}  // namespace
}  // namespace morph
