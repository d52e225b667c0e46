#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddCompositeExtract, TakesEveryPart) {
  const PassRuns runs = RunPass("add_composite_extract",
                                Fixture({.body = "%v = OpCompositeConstruct %v2uint %x %y"}));
  std::set<uint32_t> indices;
  for (Inst extract : runs.Added(Op::OpCompositeExtract))
    indices.insert(extract.word(at::OpCompositeExtract::kIndexes));
  EXPECT_THAT(indices, testing::ElementsAre(0, 1));
}

}  // namespace
}  // namespace morph
