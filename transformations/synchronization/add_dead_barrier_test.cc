#include <string_view>

#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

constexpr std::string_view kStep =
    "add_dead_barrier { insert_before @OpBranch is_control: true orders_shared_memory: true }";

Fixture Shader(bool is_fragment = false) {
  return Fixture({.globals = "%shared = OpConstant %uint 0x108",
                  .body = IfElse({.condition = "%false"}),
                  .is_fragment = is_fragment});
}

TEST(AddDeadBarrier, NeedsADeadBlockInAComputeShader) {
  EXPECT_THAT(Shader().Check(kStep), IsUnproven("dead"));
  EXPECT_THAT(Shader(true).GivenDead("%yes").Check(kStep), IsInapplicable("other stages"));
  EXPECT_THAT(Shader().GivenDead("%yes").Apply(kStep),
              testing::HasSubstr("+ OpControlBarrier %uint_2 %uint_2 %shared"));
}

}  // namespace
}  // namespace morph
