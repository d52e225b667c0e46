#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = "%sum = OpIAdd %uint %x %y"};

TEST(NegateSum, AddsANegation) {
  EXPECT_THAT(
      Fixture(kShader).Apply(
          "external { [type.googleapis.com/mycc.NegateSum] { sum_id: %sum fresh_id: %new } }"),
      testing::HasSubstr("+ %new = OpSNegate %uint %sum"));
}

TEST(NegateSum, NeedsAFreshId) {
  EXPECT_THAT(
      Fixture(kShader).Check(
          "external { [type.googleapis.com/mycc.NegateSum] { sum_id: %sum fresh_id: %x } }"),
      IsInapplicable("fresh"));
}

}  // namespace
}  // namespace morph
