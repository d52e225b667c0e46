#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(StraightenLoop, RunsTheBodyOnce) {
  ExpectChange({"straighten_loop"}, kLoop, R"(
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %loop = OpLabel
      - %i = OpPhi %uint %x %entry %next %body
      - %c = OpULessThan %bool %i %y
      - OpLoopMerge %merge %body None
      - OpBranchConditional %c %body %merge
      + OpBranch %body
      %body = OpLabel
      - %next = OpIAdd %uint %i %uint_1
      - OpBranch %loop
      + %next = OpIAdd %uint %x %uint_1
      + OpBranch %merge
      %merge = OpLabel
      - OpStore %out %i
      + OpStore %out %next)");
}

TEST(StraightenLoop, RunsTheLastTrip) {
  const ShaderText shader = {.body = R"(
      OpBranch %loop
      %loop = OpLabel
      %i = OpPhi %uint %uint_0 %entry %next %body
      %c = OpULessThan %bool %i %uint_2
      OpLoopMerge %merge %body None
      OpBranchConditional %c %body %merge
      %body = OpLabel
      %next = OpIAdd %uint %i %uint_1
      OpBranch %loop
      %merge = OpLabel
      OpStore %out %i)"};
  ExpectChange({"straighten_loop", 2}, shader, R"(
      %loop = OpLabel
      - %i = OpPhi %uint %uint_0 %entry %next %body
      - %c = OpULessThan %bool %i %uint_2
      - OpLoopMerge %merge %body None
      - OpBranchConditional %c %body %merge
      + OpBranch %body
      %body = OpLabel
      - %next = OpIAdd %uint %i %uint_1
      - OpBranch %loop
      + %next = OpIAdd %uint %uint_1 %uint_1
      + OpBranch %merge
      %merge = OpLabel
      - OpStore %out %i
      + OpStore %out %next)");
}

}  // namespace
}  // namespace morph
