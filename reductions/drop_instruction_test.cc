#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropInstruction, SparesWhatFedIt) {
  const ShaderText shader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %half
      %unused = OpNot %uint %x)"};
  ExpectChange({"drop_instruction", 0, "%half"}, shader, R"(
      %sum = OpIAdd %uint %x %y
      - %half = OpUDiv %uint %sum %uint_2
      - OpStore %out %half
      + OpStore %out %uint_0)");
}

TEST(DropInstruction, TakesAPointersUsersAlong) {
  const ShaderText shader = {.body = R"(
      %sum = OpIAdd %uint %x %y
      %half = OpUDiv %uint %sum %uint_2
      OpStore %out %half)"};
  ExpectChange({"drop_instruction", 1, "%out"}, shader, R"(
      %y = OpLoad %uint %in_y
      - %out = OpAccessChain %buffer_uint %buffer %uint_2
      %half = OpUDiv %uint %sum %uint_2
      - OpStore %out %half)");
}

}  // namespace
}  // namespace morph
