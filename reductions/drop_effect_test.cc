#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
      %sum = OpIAdd %uint %x %x
      OpStore %in_x %sum
      OpStore %out %x)"};

TEST(DropEffect, DropsStoresWithTheirSlicesButZeroesTheLast) {
  ExpectChange({"drop_effect"}, kShader, R"(
      %entry = OpLabel
      - %in_x = OpAccessChain %buffer_uint %buffer %uint_0
      - %x = OpLoad %uint %in_x
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %x
      - OpStore %in_x %sum
      - OpStore %out %x
      + OpStore %out %uint_0)");
}

TEST(DropEffect, MaySpareWhatWasStored) {
  ExpectChange({"drop_effect", 1}, kShader, R"(
      %uint_1 = OpConstant %uint 1
      - %uint_2 = OpConstant %uint 2
      %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      %sum = OpIAdd %uint %x %x
      - OpStore %in_x %sum
      - OpStore %out %x)");
}

TEST(DropEffect, DropsTheLastOutputInTheEnd) {
  ExpectChange({"drop_effect", 2}, kShader, R"(
      %uint_1 = OpConstant %uint 1
      - %uint_2 = OpConstant %uint 2
      %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      OpStore %in_x %sum
      - OpStore %out %x)");
}

}  // namespace
}  // namespace morph
