#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(AdjacentAccesses, HaveConstantAndHiddenIndices) {
  const Sample sample("adjacent_accesses");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.IsAccessChain() && inst.type().storage_class() == spv::StorageClass::Function &&
           inst.operand(1).function();
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.IsAccessChain() && inst.type().storage_class() == spv::StorageClass::Workgroup &&
           inst.operand(inst.word_count() - 1).ConstantBits() == 2;
  }));
}

}  // namespace
}  // namespace morph::generator
