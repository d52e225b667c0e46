#include <cstdint>
#include <set>

#include "core/analysis/memory_operands.h"
#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(AdjustMemoryOperandsMasks, SetsBothMasksOfACopyAndKeepsItsAlignment) {
  Fixture shader({.body = "OpCopyMemory %out %in_x Aligned 4", .version = Version(1, 4)});
  std::set<uint32_t> masks;
  for (const Context& variant : RunPass("adjust_memory_operands_masks", shader).variants) {
    const Inst copy = variant.module().def(shader.id("%out")).next();
    for (const MemoryOperands& operands : ListMemoryOperands(copy)) masks.insert(operands.mask);
  }
  EXPECT_THAT(masks, testing::ElementsAre(2, 3, 6, 7));
}

}  // namespace
}  // namespace morph
