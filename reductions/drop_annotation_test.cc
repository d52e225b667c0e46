#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropAnnotation, DropsACapability) {
  const ShaderText shader = {.capabilities = "OpCapability Int64"};
  ExpectChange({"drop_annotation", 0, "OpCapability"}, shader, R"(
      OpCapability Shader
      - OpCapability Int64)");
}

TEST(DropAnnotation, DropsADecorationButNoBuiltIn) {
  const ShaderText shader = {.whole = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %index
      OpDecorate %index RelaxedPrecision
      OpDecorate %index BuiltIn LocalInvocationIndex
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %pointer = OpTypePointer Input %uint
      %index = OpVariable %pointer Input
      %main = OpFunction %void None %fn
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)"};
  ExpectChange({"drop_annotation", 0, "OpDecorate"}, shader, R"(
      OpEntryPoint GLCompute %main "main" %index
      - OpDecorate %index RelaxedPrecision)");
}

TEST(DropAnnotation, KeepsTheLayoutOfWhatIsInABuffer) {
  const ShaderText shader = {.whole = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpMemberDecorate %Loose 0 Offset 0
      OpMemberDecorate %Inner 0 Offset 0
      OpMemberDecorate %Inner 0 RowMajor
      OpMemberDecorate %Inner 0 MatrixStride 16
      OpMemberDecorate %Block 0 Offset 0
      OpDecorate %inners ArrayStride 32
      OpDecorate %Block Block
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %two = OpConstant %uint 2
      %float = OpTypeFloat 32
      %column = OpTypeVector %float 2
      %matrix = OpTypeMatrix %column 2
      %Inner = OpTypeStruct %matrix
      %inners = OpTypeArray %Inner %two
      %Block = OpTypeStruct %inners
      %Loose = OpTypeStruct %float
      %pointer = OpTypePointer PushConstant %Block
      %block = OpVariable %pointer PushConstant
      %main = OpFunction %void None %fn
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)"};
  // The last is tried first, so any other that was offered would be the one to go.
  ExpectChange({"drop_annotation", 0, "OpMemberDecorate"}, shader, R"(
      OpEntryPoint GLCompute %main "main"
      - OpMemberDecorate %Loose 0 Offset 0)");
}

}  // namespace
}  // namespace morph
