#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Composite(std::string_view type, std::string_view parts) {
  return absl::Substitute(
      "add_constant_composite { fresh_id: %new type_id: $0 constituent_id: [$1] is_irrelevant: "
      "true }",
      type, parts);
}

TEST(AddConstantComposite, DeclaresIt) {
  Fixture shader({});
  EXPECT_THAT(shader.Apply(Composite("%v2uint", "%uint_1, %uint_2")),
              testing::HasSubstr("+ %new = OpConstantComposite %v2uint %uint_1 %uint_2"));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%new"]));
}

TEST(AddConstantComposite, NeedsOneFixedConstantForEachComponent) {
  Fixture shader({.globals = "%spec = OpSpecConstant %uint 1"});
  EXPECT_THAT(shader.Check(Composite("%uint", "%uint_1")), IsInapplicable("not a composite"));
  EXPECT_THAT(shader.Check(Composite("%v2uint", "%uint_1")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Composite("%v2uint", "%uint_1, %true")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Composite("%v2uint", "%uint_1, %x")),
              IsInapplicable("not a fixed constant"));
  EXPECT_THAT(shader.Check(Composite("%v2uint", "%uint_1, %spec")),
              IsInapplicable("not a fixed constant"));
}

}  // namespace
}  // namespace morph
