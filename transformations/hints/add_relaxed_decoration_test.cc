#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpSelectionMerge %end None
                                           OpBranchConditional %true %end %dead
                                           %dead = OpLabel
                                           %sum = OpIAdd %uint %x %y
                                           %less = OpULessThan %bool %x %y
                                           OpBranch %end
                                           %end = OpLabel)"};

std::string Relax(std::string_view value) {
  return absl::Substitute("add_relaxed_decoration { result_id: $0 }", value);
}

TEST(AddRelaxedDecoration, DecoratesADeadValueOnce) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.GivenDead("%dead").Apply(Relax("%sum")),
              Changes("OpDecorate %buffer Binding 0\n+ OpDecorate %sum RelaxedPrecision"));
  EXPECT_FALSE(shader.IsCertain(Relax("%sum")));
}

TEST(AddRelaxedDecoration, NeedsADeadNumber) {
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Relax("%x")), IsUnproven("not known to be dead"));
  EXPECT_THAT(shader.Check(Relax("%less")), IsUnproven("32-bit numbers"));
  EXPECT_THAT(shader.Check(Relax("%uint_1")), IsInapplicable("a value in a block"));
}

}  // namespace
}  // namespace morph
