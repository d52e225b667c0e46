#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(ForwardOperand, TakesAValueThatItIsUsedWith) {
  const ShaderText shader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %half)"};
  ExpectChange({"forward_operand", 3, "%sum"}, shader, R"(
      %v2uint = OpTypeVector %uint 2
      - %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2
      + %half = OpUDiv %uint %uint_2 %uint_2)");
}

TEST(ForwardOperand, TakesTheNearestSource) {
  const ShaderText shader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %half)"};
  ExpectChange({"forward_operand", 0, "%half"}, shader, R"(
      %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2
      - OpStore %out %half
      + OpStore %out %sum)");
}

TEST(ForwardOperand, LooksThroughOtherTypes) {
  const ShaderText shader = {.body = R"(
      %real = OpConvertUToF %float %x
      %back = OpConvertFToU %uint %real
      OpStore %out %back)"};
  ExpectChange({"forward_operand", 0, "%back"}, shader, R"(
      %int = OpTypeInt 32 1
      - %float = OpTypeFloat 32
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %real = OpConvertUToF %float %x
      - %back = OpConvertFToU %uint %real
      - OpStore %out %back
      + OpStore %out %x)");
}

}  // namespace
}  // namespace morph
