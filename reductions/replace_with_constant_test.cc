#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %half)"};

TEST(ReplaceWithConstant, TakesTheValueOfTheReferenceRun) {
  ExpectChange({"replace_with_constant", 0, "%sum", {{"%sum", {42}}}}, kShader, R"(
      %v2uint = OpTypeVector %uint 2
      - %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      + %new1 = OpConstant %uint 42
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2
      + %half = OpUDiv %uint %new1 %uint_2)");
}

TEST(ReplaceWithConstant, TakesZeroIfThatIsUnknown) {
  ExpectChange({"replace_with_constant", 0, "%half"}, kShader, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2
      - OpStore %out %half
      + OpStore %out %uint_0)");
}

TEST(ReplaceWithConstant, WritesNarrowConstantsAsTheValidatorWants) {
  const ShaderText shader = {.capabilities = R"(
      OpCapability Int16
      OpCapability Float16)",
                             .globals = R"(
      %short = OpTypeInt 16 1
      %ushort = OpTypeInt 16 0
      %half = OpTypeFloat 16)",
                             .body = R"(
      %s = OpUndef %short
      %u = OpUndef %ushort
      %h = OpUndef %half
      %sum = OpIAdd %short %s %u
      %minus = OpFNegate %half %h
      OpStore %out %uint_0)"};
  ExpectChange({"replace_with_constant", 2}, shader, R"(
      %half = OpTypeFloat 16
      + %new1 = OpConstant %half -0x1.6cp+6
      + %new2 = OpConstant %ushort 65451
      + %new3 = OpConstant %short -79
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %s = OpUndef %short
      - %u = OpUndef %ushort
      - %h = OpUndef %half
      - %sum = OpIAdd %short %s %u
      - %minus = OpFNegate %half %h
      + %sum = OpIAdd %short %new3 %new2
      + %minus = OpFNegate %half %new1)");
}

TEST(ReplaceWithConstant, MakesALoadUndefined) {
  ExpectChange({"replace_with_constant", 3, "%y"}, kShader, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      + %new1 = OpUndef %uint
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      + %sum = OpIAdd %uint %x %new1)");
}

}  // namespace
}  // namespace morph
