
#include "testing/fixture.h"

namespace morph {
namespace {

TEST(AddTypeBoolean, DeclaresItOnce) {
  Fixture shader(EmptyShader());
  EXPECT_THAT(shader.Apply("add_type_boolean { fresh_id: %bool }"),
              Changes("%fn = OpTypeFunction %void\n+ %bool = OpTypeBool"));
  EXPECT_THAT(shader.Check("add_type_boolean { fresh_id: %again }"),
              IsInapplicable("already exists"));
}

}  // namespace
}  // namespace morph
