#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%v3uint = OpTypeVector %uint 3", .body = R"(
      %v = OpCompositeConstruct %v3uint %x %y %x
      %not = OpNot %v3uint %v
      %last = OpCompositeExtract %uint %not 2
      OpStore %out %last)"};

TEST(NarrowType, MakesAVectorAScalar) {
  ExpectChange({"narrow_type", 0, "%v3uint"}, kShader, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %v3uint = OpTypeVector %uint 3
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %v = OpCompositeConstruct %v3uint %x %y %x
      - %not = OpNot %v3uint %v
      - %last = OpCompositeExtract %uint %not 2
      - OpStore %out %last
      + %not = OpNot %uint %x
      + OpStore %out %not)");
}

TEST(NarrowType, TakesAMatrixsLayoutOffWhatIsNoLongerOne) {
  ExpectChange({"narrow_type", 0, "%mat2"},
               {.annotations = R"(
                    OpDecorate %Block Block
                    OpMemberDecorate %Block 0 Offset 0
                    OpMemberDecorate %Block 0 RowMajor
                    OpMemberDecorate %Block 0 MatrixStride 16)",
                .globals = R"(
                    %vec2 = OpTypeVector %float 2
                    %mat2 = OpTypeMatrix %vec2 2
                    %Block = OpTypeStruct %mat2
                    %ptr_Block = OpTypePointer PushConstant %Block
                    %block = OpVariable %ptr_Block PushConstant)"},
               R"(
      OpMemberDecorate %Block 0 Offset 0
      - OpMemberDecorate %Block 0 RowMajor
      - OpMemberDecorate %Block 0 MatrixStride 16
      %vec2 = OpTypeVector %float 2
      - %mat2 = OpTypeMatrix %vec2 2
      - %Block = OpTypeStruct %mat2
      + %Block = OpTypeStruct %vec2)");
}

TEST(NarrowType, ShortensAVectorIntoATypeThatExists) {
  ExpectChange({"narrow_type", 1}, kShader, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %v3uint = OpTypeVector %uint 3
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %v = OpCompositeConstruct %v3uint %x %y %x
      - %not = OpNot %v3uint %v
      - %last = OpCompositeExtract %uint %not 2
      + %v = OpCompositeConstruct %v2uint %x %y
      + %not = OpNot %v2uint %v
      + %last = OpCompositeExtract %uint %not 0)");
}

}  // namespace
}  // namespace morph
