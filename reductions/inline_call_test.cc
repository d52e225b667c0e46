#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(InlineCall, MovesTheCalleeIn) {
  ExpectChange({"inline_call"}, kCall, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %unary = OpTypeFunction %uint %uint
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %r = OpFunctionCall %uint %f %x
      - OpStore %out %r
      - OpReturn
      - OpFunctionEnd
      - %f = OpFunction %uint None %unary
      - %p = OpFunctionParameter %uint
      - %first = OpLabel
      %second = OpLabel
      - %not = OpNot %uint %p
      - OpReturnValue %not
      + %not = OpNot %uint %x
      + OpStore %out %not
      + OpReturn)");
}

TEST(InlineCall, LetsACalleeReturnForItsCaller) {
  const ShaderText shader = {.body = "%call = OpFunctionCall %void %f", .functions = R"(
      %f = OpFunction %void None %fn
      %first = OpLabel
      OpSelectionMerge %merge None
      OpBranchConditional %true %early %merge
      %early = OpLabel
      OpReturn
      %merge = OpLabel
      OpReturn
      OpFunctionEnd)"};
  ExpectChange({"inline_call"}, shader, R"(
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %call = OpFunctionCall %void %f
      - OpReturn
      - OpFunctionEnd
      - %f = OpFunction %void None %fn
      - %first = OpLabel)");
}

}  // namespace
}  // namespace morph
