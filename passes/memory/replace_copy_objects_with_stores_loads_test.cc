#include "testing/pass_fixture.h"

namespace morph {
namespace {

TEST(ReplaceCopyObjectsWithStoresLoads, ReplacesCopiesOfDataOnly) {
  Fixture shader(
      {.annotations = "OpDecorate %copy RelaxedPrecision", .body = R"(%copy = OpCopyObject %uint %x
                             %pointer = OpCopyObject %buffer_uint %out
                             OpStore %pointer %copy)"});
  for (const Context& variant :
       RunPass("replace_copy_objects_with_stores_loads", shader).variants) {
    EXPECT_TRUE(variant.module().def(shader.id("%copy")).Is(Op::OpLoad));
    EXPECT_TRUE(variant.module().def(shader.id("%pointer")).Is(Op::OpCopyObject));
  }
}

}  // namespace
}  // namespace morph
