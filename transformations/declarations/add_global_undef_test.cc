#include "testing/fixture.h"

namespace morph {
namespace {

TEST(AddGlobalUndef, DeclaresAValueThatCountsAsUndefined) {
  Fixture shader({});
  EXPECT_THAT(shader.Apply("add_global_undef { fresh_id: %new type_id: %v2uint }"),
              testing::EndsWith("+ %new = OpUndef %v2uint\n"));
  EXPECT_EQ(shader.context().definedness().Of(shader["%new"]), Definedness::Level::kUndefined);
}

TEST(AddGlobalUndef, NeedsATypeOfData) {
  Fixture shader({});
  for (const std::string type : {"%void", "%fn", "%x", "%missing"}) {
    EXPECT_THAT(shader.Check("add_global_undef { fresh_id: %new type_id: " + type + " }"),
                IsInapplicable("the type is missing, void or a function type"));
  }
  EXPECT_FALSE(shader.IsCertain("add_global_undef { fresh_id: %new type_id: %ptr_uint }"));
}

}  // namespace
}  // namespace morph
