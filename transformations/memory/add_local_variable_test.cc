#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = "OpDecorate %laid_out ArrayStride 4",
                                .globals = R"(%private_uint = OpTypePointer Private %uint
                  %runtime = OpTypeRuntimeArray %uint
                  %ptr_runtime = OpTypePointer Function %runtime
                  %laid_out = OpTypeArray %uint %uint_2
                  %ptr_laid_out = OpTypePointer Function %laid_out
                  %null = OpConstantNull %laid_out)",
                                .variables = "%first = OpVariable %ptr_uint Function"};

std::string Add(std::string_view type, std::string_view initializer,
                std::string_view function = "%main", std::string_view fresh = "%new",
                bool is_irrelevant = true) {
  return absl::Substitute(
      "add_local_variable { type_id: $0 initializer_id: $1 function_id: $2 fresh_id: $3 "
      "value_is_irrelevant: $4 }",
      type, initializer, function, fresh, is_irrelevant);
}

TEST(AddLocalVariable, GoesFirstInTheEntryBlock) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Add("%ptr_uint", "%uint_1")),
              Changes("%entry = OpLabel\n+ %new = OpVariable %ptr_uint Function %uint_1"));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%new"]));
  shader.Apply(Add("%ptr_uint", "%uint_1", "%main", "%relevant", false));
  EXPECT_FALSE(shader.facts().HasIrrelevantPointee(shader["%relevant"]));
}

TEST(AddLocalVariable, NeedsAFreshId) {
  EXPECT_THAT(Fixture(kShader).Check(Add("%ptr_uint", "%uint_1", "%main", "%x")),
              IsInapplicable("already in use"));
}

TEST(AddLocalVariable, NeedsAFunctionPointer) {
  for (std::string_view type : {"%uint", "%private_uint", "%absent"}) {
    EXPECT_THAT(Fixture(kShader).Check(Add(type, "%uint_1")),
                IsInapplicable("not a Function pointer"));
  }
  EXPECT_THAT(Fixture(kShader).Check(Add("%ptr_runtime", "%null")),
              IsInapplicable("runtime array"));
}

TEST(AddLocalVariable, NeedsAConstantOfThePointeeType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Add("%ptr_uint", "%x")), IsInapplicable("not a constant"));
  EXPECT_THAT(shader.Check(Add("%ptr_uint", "0")), IsInapplicable("not a constant"));
  EXPECT_THAT(shader.Check(Add("%ptr_uint", "%true")), IsInapplicable("not of the pointee type"));
}

TEST(AddLocalVariable, NeedsTheFunction) {
  EXPECT_THAT(Fixture(kShader).Check(Add("%ptr_uint", "%uint_1", "%entry")),
              IsInapplicable("function is missing"));
}

TEST(AddLocalVariable, HoldsAnExplicitLayoutOnlyInOlderVersions) {
  EXPECT_TRUE(Fixture(kShader).IsCertain(Add("%ptr_laid_out", "%null")));
  ShaderText newer = kShader;
  newer.version = Version(1, 5);
  EXPECT_THAT(Fixture(newer).Check(Add("%ptr_laid_out", "%null")),
              IsInapplicable("explicit layout"));
}

}  // namespace
}  // namespace morph
