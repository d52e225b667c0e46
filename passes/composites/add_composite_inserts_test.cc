#include <cstdint>
#include <set>

#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AddCompositeInserts, InsertsAtEveryDepth) {
  const Fixture shader(
      {.globals = "%Pair = OpTypeStruct %float %v2uint\n%pair = OpConstantNull %Pair"});
  const PassRuns runs = RunPass("add_composite_inserts", shader);
  std::set<uint32_t> depths;
  for (Inst insert : runs.Added(Op::OpCompositeInsert))
    depths.insert(insert.word_count() - at::OpCompositeInsert::kIndexes);
  EXPECT_THAT(depths, testing::ElementsAre(1, 2));
}

TEST(AddCompositeInserts, NeedsAComposite) {
  EXPECT_THAT(RunPass("add_composite_inserts", Fixture({})).kinds, testing::IsEmpty());
}

}  // namespace
}  // namespace morph
