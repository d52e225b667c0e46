#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals =
                                    "%minus = OpConstant %int -1\n%spec = OpSpecConstant %uint 3"};

std::string Array(std::string_view element, std::string_view size) {
  return absl::Substitute("add_type_array { fresh_id: %new element_type_id: $0 size_id: $1 }",
                          element, size);
}

TEST(AddTypeArray, DeclaresIt) {
  EXPECT_THAT(Fixture(kShader).Apply(Array("%v2uint", "%uint_2")),
              testing::HasSubstr("+ %new = OpTypeArray %v2uint %uint_2"));
}

TEST(AddTypeArray, NeedsDataAndAPositiveSize) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Array("%void", "%uint_2")), IsInapplicable("missing, void"));
  EXPECT_THAT(shader.Check(Array("%uint", "%x")), IsInapplicable("not an integer constant"));
  EXPECT_THAT(shader.Check(Array("%uint", "%uint_0")), IsInapplicable("not positive"));
  EXPECT_THAT(shader.Check(Array("%uint", "%minus")), IsInapplicable("not positive"));
  EXPECT_THAT(shader.Check(Array("%uint", "%spec")), IsUnproven("specialized"));
}

}  // namespace
}  // namespace morph
