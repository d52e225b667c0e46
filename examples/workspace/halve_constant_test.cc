#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(HalveConstant, LeavesSmallOnes) {
  ExpectChange({"halve_constant"},
               {.globals = "%large = OpConstant %uint 70000", .body = "OpStore %out %large"}, R"(
      %buffer = OpVariable %ptr_Buffer StorageBuffer
      - %large = OpConstant %uint 70000
      + %large = OpConstant %uint 35000)");
}

}  // namespace
}  // namespace morph
