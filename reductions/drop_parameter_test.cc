#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropParameter, DropsAParameter) {
  ExpectChange({"drop_parameter", 0, "%p"}, kCall, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %unary = OpTypeFunction %uint %uint
      + %new1 = OpTypeFunction %uint
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %r = OpFunctionCall %uint %f %x
      + %r = OpFunctionCall %uint %f
      OpFunctionEnd
      - %f = OpFunction %uint None %unary
      - %p = OpFunctionParameter %uint
      + %f = OpFunction %uint None %new1
      %second = OpLabel
      - %not = OpNot %uint %p
      + %not = OpNot %uint %uint_0)");
}

TEST(DropParameter, DropsTheResult) {
  ExpectChange({"drop_parameter", 0, "%f"}, kCall, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %unary = OpTypeFunction %uint %uint
      + %new1 = OpTypeFunction %void %uint
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %r = OpFunctionCall %uint %f %x
      - OpStore %out %r
      + %new2 = OpFunctionCall %void %f %x
      + OpStore %out %uint_0
      OpFunctionEnd
      - %f = OpFunction %uint None %unary
      + %f = OpFunction %void None %new1
      %not = OpNot %uint %p
      - OpReturnValue %not
      + OpReturn)");
}

}  // namespace
}  // namespace morph
