#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(StoreEarly, StoresAValueAndReturns) {
  ExpectChange({"store_early", 1, "%c"}, kSelection, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      + %new1 = OpConstant %uint 1073741824
      %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      %c = OpULessThan %bool %x %y
      - OpSelectionMerge %merge None
      - OpBranchConditional %c %then %merge
      - %then = OpLabel
      - %sum = OpIAdd %uint %x %y
      - OpBranch %merge
      - %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + %new2 = OpSelect %uint %c %new1 %uint_0
      + %new3 = OpAccessChain %buffer_uint %buffer %uint_2
      + OpStore %new3 %new2)");
}

TEST(StoreEarly, StoresAnOperationAlone) {
  ExpectChange({"store_early", 3, "%sum"}, kSelection, R"(
      %v2uint = OpTypeVector %uint 2
      - %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      + %new1 = OpConstant %uint 4294967289
      + %new2 = OpConstant %uint 3
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %c = OpULessThan %bool %x %y
      - OpSelectionMerge %merge None
      - OpBranchConditional %c %then %merge
      - %then = OpLabel
      - %sum = OpIAdd %uint %x %y
      - OpBranch %merge
      - %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi
      + %sum = OpIAdd %uint %new1 %new2
      + %new3 = OpAccessChain %buffer_uint %buffer %uint_2
      + OpStore %new3 %sum)");
}

TEST(StoreEarly, StoresAValueAndGoesOn) {
  ExpectChange({"store_early", 2, "%sum"}, kSelection, R"(
      %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      %sum = OpIAdd %uint %x %y
      + %new1 = OpAccessChain %buffer_uint %buffer %uint_2
      + OpStore %new1 %sum
      %merge = OpLabel
      - %phi = OpPhi %uint %sum %then %x %entry
      - OpStore %out %phi)");
}

}  // namespace
}  // namespace morph
