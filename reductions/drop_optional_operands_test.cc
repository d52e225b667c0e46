#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropOptionalOperands, DropsOperandsAndClearsMasks) {
  const ShaderText shader = {.body = R"(
      OpStore %out %x Volatile|Aligned 4
      OpSelectionMerge %merge Flatten
      OpBranchConditional %true %merge %merge 1 2
      %merge = OpLabel)"};
  ExpectChange({"drop_optional_operands"}, shader, R"(
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpStore %out %x Volatile|Aligned 4
      - OpSelectionMerge %merge Flatten
      - OpBranchConditional %true %merge %merge 1 2
      + OpStore %out %x
      + OpSelectionMerge %merge None
      + OpBranchConditional %true %merge %merge)");
}

}  // namespace
}  // namespace morph
