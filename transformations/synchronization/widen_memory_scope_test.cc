#include <string_view>

#include "testing/fixture.h"

namespace morph {
namespace {

TEST(WidenMemoryScope, WidensTheMemoryScopeAloneAndOnce) {
  Fixture shader({.globals = "%shared = OpConstant %uint 0x108",
                  .body = "OpControlBarrier %uint_2 %uint_2 %shared"});
  const std::string_view step = "widen_memory_scope { instruction @OpControlBarrier }";
  EXPECT_THAT(shader.Apply(step), testing::HasSubstr("+ OpControlBarrier %uint_2 %uint_1 %shared"));
  EXPECT_THAT(shader.Check(step), IsInapplicable("no memory scope"));
  EXPECT_THAT(shader.Check("widen_memory_scope { instruction @%x }"),
              IsInapplicable("no memory scope"));
}

}  // namespace
}  // namespace morph
