#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(DropDebugInfo, DropsNamesAndLines) {
  const ShaderText shader = {.annotations = R"(
      %file = OpString "a.comp"
      OpName %x "x")",
                             .body = R"(
      OpLine %file 1 1
      OpStore %out %x)"};
  ExpectChange({"drop_debug_info"}, shader, R"(
      OpExecutionMode %main LocalSize 1 1 1
      - %file = OpString "a.comp"
      - OpName %x "x"
      %out = OpAccessChain %buffer_uint %buffer %uint_2
      - OpLine %file 1 1)");
}

}  // namespace
}  // namespace morph
