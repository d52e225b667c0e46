#include "core/ir/structured_order.h"

#include <vector>

#include "testing/fixture.h"

namespace morph {
namespace {

TEST(StructuredOrder, FollowsConstructsAndNotTheLayout) {
  Fixture shader({.body = R"(OpBranch %loop
     %loop = OpLabel
             OpLoopMerge %done %latch None
             OpBranch %body
     %lost = OpLabel
             OpReturn
     %body = OpLabel
             OpBranch %done
     %done = OpLabel
             OpBranch %end
    %latch = OpLabel
             OpBranch %loop
      %end = OpLabel)"});
  const std::vector<Block> expected = {shader.block("%entry"), shader.block("%loop"),
                                       shader.block("%body"),  shader.block("%latch"),
                                       shader.block("%done"),  shader.block("%end")};
  EXPECT_TRUE(StructuredOrder(shader.block("%entry").function()) == expected);
}

}  // namespace
}  // namespace morph
