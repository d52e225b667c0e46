#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(PromoteVariable, AddsAPhiOnlyWhereValuesMeet) {
  const ShaderText shader = {.variables = "%v = OpVariable %ptr_uint Function", .body = R"(
      OpStore %v %x
      OpSelectionMerge %merge None
      OpBranchConditional %true %then %merge
      %then = OpLabel
      %old = OpLoad %uint %v
      %sum = OpIAdd %uint %old %y
      OpStore %v %sum
      OpBranch %merge
      %merge = OpLabel
      %last = OpLoad %uint %v
      OpStore %out %last)"};
  ExpectChange({"promote_variable"}, shader, R"(
      %uint_2 = OpConstant %uint 2
      - %ptr_uint = OpTypePointer Function %uint
      %entry = OpLabel
      - %v = OpVariable %ptr_uint Function
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpStore %v %x
      %then = OpLabel
      - %old = OpLoad %uint %v
      - %sum = OpIAdd %uint %old %y
      - OpStore %v %sum
      + %sum = OpIAdd %uint %x %y
      %merge = OpLabel
      - %last = OpLoad %uint %v
      - OpStore %out %last
      + %new1 = OpPhi %uint %x %entry %sum %then
      + OpStore %out %new1)");
}

TEST(PromoteVariable, InsertsAndExtractsParts) {
  const ShaderText shader = {.globals = "%ptr_v2uint = OpTypePointer Function %v2uint",
                             .variables = "%v = OpVariable %ptr_v2uint Function",
                             .body = R"(
      %part = OpAccessChain %ptr_uint %v %uint_1
      OpStore %part %x
      %back = OpLoad %uint %part
      OpStore %out %back)"};
  ExpectChange({"promote_variable"}, shader, R"(
      %uint_2 = OpConstant %uint 2
      - %ptr_uint = OpTypePointer Function %uint
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %ptr_v2uint = OpTypePointer Function %v2uint
      + %new2 = OpConstantNull %v2uint
      %entry = OpLabel
      - %v = OpVariable %ptr_v2uint Function
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %part = OpAccessChain %ptr_uint %v %uint_1
      - OpStore %part %x
      - %back = OpLoad %uint %part
      + %new1 = OpCompositeInsert %v2uint %x %new2 1
      + %back = OpCompositeExtract %uint %new1 1)");
}

}  // namespace
}  // namespace morph
