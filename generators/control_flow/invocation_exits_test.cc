#include "generator/fixture.h"

namespace morph::generator {
namespace {

TEST(InvocationExits, ReturnOrDiscard) {
  const Sample sample("invocation_exits", 80);
  EXPECT_TRUE(sample.Has([](Inst inst) {
    return inst.Is(Op::OpReturn) && inst.function().IsEntryPoint() && inst.block().next();
  }));
  EXPECT_TRUE(sample.Has([](Inst inst) { return inst.Is(Op::OpKill, Op::OpTerminateInvocation); }));
}

}  // namespace
}  // namespace morph::generator
