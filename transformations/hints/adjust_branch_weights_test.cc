#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpSelectionMerge %end None
                                           OpBranchConditional %true %then %end
                                           %then = OpLabel
                                           OpBranch %end
                                           %end = OpLabel)"};

std::string Weigh(uint32_t first, uint32_t second,
                  std::string_view branch = "@OpBranchConditional") {
  return absl::Substitute(
      "adjust_branch_weights { branch_weights { first: $0 second: $1 } instruction_descriptor $2 }",
      first, second, branch);
}

TEST(AdjustBranchWeights, AddsAndThenReplacesThem) {
  Fixture shader(kShader);
  shader.Apply(Weigh(3, 4));
  EXPECT_THAT(shader.Apply(Weigh(0, 9)), Changes(R"(  OpSelectionMerge %end None
                                                    - OpBranchConditional %true %then %end 3 4
                                                    + OpBranchConditional %true %then %end 0 9)"));
}

TEST(AdjustBranchWeights, NeedsAConditionalBranchAndALegalSum) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Weigh(1, 1, "@OpBranch")), IsInapplicable("not an OpBranchConditional"));
  EXPECT_THAT(shader.Check(Weigh(0, 0)), IsInapplicable("zero"));
  EXPECT_THAT(shader.Check(Weigh(0xFFFFFFFF, 1)), IsInapplicable("overflows"));
  EXPECT_THAT(shader.Check(Weigh(0xFFFFFFFE, 1)), IsApplicable());
}

}  // namespace
}  // namespace morph
