#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropMember, RenumbersTheOtherMembers) {
  const ShaderText shader = {.annotations = R"(
      OpMemberName %Pair 0 "a"
      OpMemberName %Pair 1 "b")",
                             .globals = "%Pair = OpTypeStruct %uint %uint",
                             .body = R"(
      %pair = OpCompositeConstruct %Pair %x %y
      %second = OpCompositeExtract %uint %pair 1
      OpStore %out %second)"};
  ExpectChange({"drop_member"}, shader, R"(
      OpExecutionMode %main LocalSize 1 1 1
      - OpMemberName %Pair 0 "a"
      - OpMemberName %Pair 1 "b"
      + OpMemberName %Pair 0 "b"
      %v2uint = OpTypeVector %uint 2
      - %uint_0 = OpConstant %uint 0
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %Pair = OpTypeStruct %uint %uint
      + %Pair = OpTypeStruct %uint
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %pair = OpCompositeConstruct %Pair %x %y
      - %second = OpCompositeExtract %uint %pair 1
      + %pair = OpCompositeConstruct %Pair %y
      + %second = OpCompositeExtract %uint %pair 0)");
}

}  // namespace
}  // namespace morph
