#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropFunction, DropsAFunctionWithItsCalls) {
  ExpectChange({"drop_function", 1}, kCall, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %unary = OpTypeFunction %uint %uint
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %r = OpFunctionCall %uint %f %x
      - OpStore %out %r
      + OpStore %out %uint_0
      OpFunctionEnd
      - %f = OpFunction %uint None %unary
      - %p = OpFunctionParameter %uint
      - %first = OpLabel
      - OpBranch %second
      - %second = OpLabel
      - %not = OpNot %uint %p
      - OpReturnValue %not
      - OpFunctionEnd)");
}

TEST(DropFunction, DropsAnEntryPoint) {
  const ShaderText shader = {.whole = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpEntryPoint GLCompute %main "other"
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)"};
  ExpectChange({"drop_function", 0, "OpEntryPoint"}, shader, R"(
      OpEntryPoint GLCompute %main "main"
      - OpEntryPoint GLCompute %main "other")");
}

TEST(DropFunction, MakesACalleeTheEntryPoint) {
  const ShaderText shader = {.whole = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %main = OpFunction %void None %fn
      %entry = OpLabel
      %call = OpFunctionCall %void %f
      OpReturn
      OpFunctionEnd
      %f = OpFunction %void None %fn
      %first = OpLabel
      OpUnreachable
      OpFunctionEnd)"};
  ExpectChange({"drop_function", 2}, shader, R"(
      OpMemoryModel Logical GLSL450
      - OpEntryPoint GLCompute %main "main"
      - OpExecutionMode %main LocalSize 1 1 1
      + OpEntryPoint GLCompute %f "main"
      + OpExecutionMode %f LocalSize 1 1 1
      %fn = OpTypeFunction %void
      - %main = OpFunction %void None %fn
      - %entry = OpLabel
      - %call = OpFunctionCall %void %f
      - OpReturn
      - OpFunctionEnd)");
}

}  // namespace
}  // namespace morph
