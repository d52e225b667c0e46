#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(BufferLayouts, HaveRowMajorMatricesAndPushConstants) {
  const Sample sample("buffer_layouts");
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpMatrixTimesVector));
  EXPECT_TRUE(sample.Feeds(Op::OpLoad, Op::OpCompositeExtract));
  EXPECT_TRUE(sample.Feeds(Op::OpAccessChain, Op::OpCopyMemory));
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpMemberDecorate) &&
           inst.word(2) == static_cast<uint32_t>(spv::Decoration::RowMajor);
  }));
  EXPECT_TRUE(sample.Has(
      [](Inst inst) { return inst.type().storage_class() == spv::StorageClass::PushConstant; }));
}

}  // namespace
}  // namespace morph::generator
