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

}  // namespace
}  // namespace morph
