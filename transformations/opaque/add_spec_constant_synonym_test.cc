#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Add(std::string_view constant) {
  return absl::Substitute("add_spec_constant_synonym { fresh_id: %new constant_id: $0 }", constant);
}

TEST(AddSpecConstantSynonym, CopiesEachSortOfConstant) {
  const std::string_view cases[][2] = {
      {"%true", "OpSpecConstantTrue %bool"},
      {"%uint_2", "OpSpecConstant %uint 2"},
      {"%pair", "OpSpecConstantComposite %v2uint %uint_1 %uint_2"}};
  for (const auto& [constant, copy] : cases) {
    Fixture shader({.globals = "%pair = OpConstantComposite %v2uint %uint_1 %uint_2"});
    EXPECT_THAT(shader.Apply(Add(constant)), testing::HasSubstr(absl::StrCat("+ %new = ", copy)));
    EXPECT_TRUE(shader.AreSynonyms("%new", constant));
  }
}

TEST(AddSpecConstantSynonym, NeedsAFixedRelevantConstant) {
  Fixture shader({.globals = "%special = OpSpecConstant %uint 4"});
  EXPECT_THAT(shader.Check(Add("%special")), IsInapplicable("missing"));
  EXPECT_THAT(shader.GivenIrrelevant("%uint_1").Check(Add("%uint_1")), IsUnproven("synonyms"));
}

}  // namespace
}  // namespace morph
