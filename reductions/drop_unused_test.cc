#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropUnused, DropsDeadCodeWithWhatOnlyItNeeds) {
  const ShaderText shader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %x)"};
  ExpectChange({"drop_unused", 0, "%half"}, shader, R"(
      %uint_0 = OpConstant %uint 0
      - %uint_1 = OpConstant %uint 1
      %x = OpLoad %uint %in_x
      - %in_y = OpAccessChain %buffer_uint %buffer %uint_1
      - %y = OpLoad %uint %in_y
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2)");
}

TEST(DropUnused, DropsAnUnreachableBlock) {
  const ShaderText shader = {.body = R"(
      OpReturn
      %orphan = OpLabel
      OpReturn)"};
  ExpectChange({"drop_unused", 0, "%orphan"}, shader, R"(
      OpReturn
      - %orphan = OpLabel
      - OpReturn)");
}

TEST(DropUnused, DropsADeclaration) {
  const ShaderText shader = {};
  ExpectChange({"drop_unused", 1, "%v2uint"}, shader, R"(
      %float = OpTypeFloat 32
      - %v2uint = OpTypeVector %uint 2)");
}

}  // namespace
}  // namespace morph
