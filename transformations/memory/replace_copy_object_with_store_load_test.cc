#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.annotations = R"(OpName %copy "copy"
                                                  OpDecorate %relaxed RelaxedPrecision
                                                  OpDecorate %uniform Uniform)",
                                .body = R"(%copy = OpCopyObject %uint %x
                                           %relaxed = OpCopyObject %uint %x
                                           %uniform = OpCopyObject %uint %x
                                           %pointer = OpCopyObject %buffer_uint %out
                                           OpStore %pointer %copy)"};

std::string Replace(std::string_view copy, bool keeps = false) {
  return absl::Substitute(
      "replace_copy_object_with_store_load { copy_object_result_id: $0 fresh_variable_id: %new "
      "variable_storage_class: 7 variable_initializer_id: %uint_0 keep_decorations: $1 }",
      copy, keeps);
}

TEST(ReplaceCopyObjectWithStoreLoad, KeepsTheIdAndItsFacts) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenSynonyms("%copy", "%y").Apply(Replace("%copy", true)),
              Changes(R"(  %entry = OpLabel
                         + %new = OpVariable %ptr_uint Function %uint_0
                           %out = OpAccessChain %buffer_uint %buffer %uint_2
                         - %copy = OpCopyObject %uint %x
                         + OpStore %new %x
                         + %copy = OpLoad %uint %new)"));
  EXPECT_TRUE(shader.AreSynonyms("%copy", "%x"));
  EXPECT_TRUE(shader.AreSynonyms("%copy", "%y"));
}

TEST(ReplaceCopyObjectWithStoreLoad, DropsNamesAndDecorationsUnlessTold) {
  EXPECT_THAT(Fixture(kShader).Apply(Replace("%copy")), testing::HasSubstr("- OpName %copy"));
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Replace("%relaxed")), IsUnproven("decorations are dropped"));
  EXPECT_THAT(shader.Check(Replace("%uniform", true)), IsUnproven("may not suit a load"));
  shader.Apply(Replace("%relaxed", true));
  EXPECT_TRUE(HasDecoration(shader["%relaxed"], spv::Decoration::RelaxedPrecision));
  EXPECT_FALSE(shader.AreSynonyms("%relaxed", "%x"));
}

TEST(ReplaceCopyObjectWithStoreLoad, NeedsACopyThatAVariableCanHold) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Replace("%x")), IsInapplicable("not that of an OpCopyObject"));
  EXPECT_THAT(shader.Check(Replace("%pointer")), IsInapplicable("pointer type is missing"));
}

}  // namespace
}  // namespace morph
