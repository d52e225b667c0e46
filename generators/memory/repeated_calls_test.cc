#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(RepeatedCalls, MayBePure) {
  const Sample sample("repeated_calls");
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpFunction) &&
           inst.word(0) == static_cast<uint32_t>(spv::FunctionControlMask::Pure);
  }));
  EXPECT_TRUE(sample.Feeds(Op::OpFunctionCall, Op::OpFunctionCall));
}

}  // namespace
}  // namespace morph::generator
