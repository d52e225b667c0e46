#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

TEST(ForwardStore, TakesTheLatestValueAtAnyIndex) {
  const ShaderText shader = {.body = R"(
      OpStore %in_x %y
      %back = OpLoad %uint %in_y
      OpStore %out %back)"};
  ExpectChange({"forward_store"}, shader, R"(
      OpStore %in_x %y
      - %back = OpLoad %uint %in_y
      - OpStore %out %back
      + OpStore %out %y)");
}

}  // namespace
}  // namespace morph
