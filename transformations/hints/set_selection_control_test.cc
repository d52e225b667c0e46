#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpSelectionMerge %end Flatten
                                           OpSwitch %x %end
                                           %end = OpLabel)"};

std::string Set(std::string_view block, int control) {
  return absl::Substitute("set_selection_control { block_id: $0 selection_control: $1 }", block,
                          control);
}

TEST(SetSelectionControl, ReplacesTheHint) {
  EXPECT_THAT(Fixture(kShader).Apply(Set("%entry", 2)),
              Changes(R"(  %out = OpAccessChain %buffer_uint %buffer %uint_2
                         - OpSelectionMerge %end Flatten
                         + OpSelectionMerge %end DontFlatten)"));
}

TEST(SetSelectionControl, NeedsAHeaderAndOneHint) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Set("%end", 0)), IsInapplicable("does not head a selection"));
  EXPECT_THAT(shader.Check(Set("%entry", 3)), IsInapplicable("the hint is not"));
}

}  // namespace
}  // namespace morph
