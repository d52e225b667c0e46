#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(MergeDeclarations, MergesConstants) {
  const ShaderText shader = {.body = "OpStore %out %uint_1"};
  ExpectChange({"merge_declarations", 0, "%uint_1"}, shader, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      + %in_y = OpAccessChain %buffer_uint %buffer %uint_0
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpStore %out %uint_1
      + OpStore %out %uint_0)");
}

TEST(MergeDeclarations, NeverLengthensAnArray) {
  const ShaderText shader = {.globals = R"(
      %length = OpConstant %uint 20
      %large = OpConstant %uint 900
      %array = OpTypeArray %uint %length)"};
  ExpectChange({"merge_declarations", 1, "%length"}, shader, "");
}

TEST(MergeDeclarations, MergesTypesAndDropsConversions) {
  const ShaderText shader = {.body = R"(
      %real = OpConvertUToF %float %x
      %bits = OpBitcast %uint %real
      OpStore %out %bits)"};
  ExpectChange({"merge_declarations", 0, "%float"}, shader, R"(
      %int = OpTypeInt 32 1
      - %float = OpTypeFloat 32
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %real = OpConvertUToF %float %x
      - %bits = OpBitcast %uint %real
      - OpStore %out %bits
      + OpStore %out %x)");
}

TEST(MergeDeclarations, MakesACompositeNull) {
  const ShaderText shader = {.globals = "%pair = OpConstantComposite %v2uint %uint_1 %uint_2",
                             .body = "%not = OpNot %v2uint %pair"};
  ExpectChange({"merge_declarations", 2}, shader, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %pair = OpConstantComposite %v2uint %uint_1 %uint_2
      + %new1 = OpConstantNull %v2uint
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %not = OpNot %v2uint %pair
      + %not = OpNot %v2uint %new1)");
}

}  // namespace
}  // namespace morph
