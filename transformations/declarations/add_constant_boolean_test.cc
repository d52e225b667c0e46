
#include "testing/fixture.h"

namespace morph {
namespace {

TEST(AddConstantBoolean, DeclaresEitherValueAndMayMarkItIrrelevant) {
  Fixture shader({});
  EXPECT_THAT(shader.Apply("add_constant_boolean { fresh_id: %yes is_true: true }"),
              testing::HasSubstr("+ %yes = OpConstantTrue %bool"));
  EXPECT_THAT(shader.Apply("add_constant_boolean { fresh_id: %no is_irrelevant: true }"),
              testing::HasSubstr("+ %no = OpConstantFalse %bool"));
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%yes"]));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%no"]));
}

TEST(AddConstantBoolean, NeedsTheType) {
  EXPECT_THAT(Fixture(EmptyShader()).Check("add_constant_boolean { fresh_id: %new }"),
              IsInapplicable("no bool type"));
}

}  // namespace
}  // namespace morph
