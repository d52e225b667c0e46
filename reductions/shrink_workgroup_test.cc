#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.whole = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpExecutionMode %main LocalSize 8 2 1
      OpDecorate %index BuiltIn LocalInvocationIndex
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %pointer = OpTypePointer Input %uint
      %index = OpVariable %pointer Input
      %main = OpFunction %void None %fn
      %entry = OpLabel
      %i = OpLoad %uint %index
      %not = OpNot %uint %i
      OpReturn
      OpFunctionEnd)"};

TEST(ShrinkWorkgroup, LeavesOneInvocation) {
  ExpectChange({"shrink_workgroup"}, kShader, R"(
      OpEntryPoint GLCompute %main "main" %index
      - OpExecutionMode %main LocalSize 8 2 1
      + OpExecutionMode %main LocalSize 1 1 1)");
}

TEST(ShrinkWorkgroup, PosesAsAnotherInvocation) {
  ExpectChange({"shrink_workgroup", 3}, kShader, R"(
      OpEntryPoint GLCompute %main "main" %index
      - OpExecutionMode %main LocalSize 8 2 1
      + OpExecutionMode %main LocalSize 1 1 1
      %index = OpVariable %pointer Input
      + %new1 = OpConstant %uint 3
      %entry = OpLabel
      - %i = OpLoad %uint %index
      - %not = OpNot %uint %i
      + %not = OpNot %uint %new1)");
}

}  // namespace
}  // namespace morph
