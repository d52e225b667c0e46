#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(SubgroupReductions, MixSignsAndTypes) {
  const Sample sample("subgroup_reductions", 12);
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpGroupNonUniformSMin) && !inst.type().scalar().is_signed();
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpGroupNonUniformFAdd); }));
}

}  // namespace
}  // namespace morph::generator
