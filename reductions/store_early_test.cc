#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
      %c = OpULessThan %bool %x %y
      OpSelectionMerge %merge None
      OpBranchConditional %c %then %merge
      %then = OpLabel
      %sum = OpIAdd %uint %x %y
      OpBranch %merge
      %merge = OpLabel
      %phi = OpPhi %uint %sum %then %x %entry
      OpStore %out %phi)"};

TEST(StoreEarly, StoresAValueAndReturns) {
  ExpectChange({"store_early", 1, "%c"}, kShader, R"(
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

TEST(StoreEarly, StoresAValueAndGoesOn) {
  ExpectChange({"store_early", 2, "%sum"}, kShader, R"(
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
