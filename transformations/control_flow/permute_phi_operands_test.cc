#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Permute(std::string_view phi, std::string_view order) {
  return absl::Substitute("permute_phi_operands { result_id: $0 permutation: [$1] }", phi, order);
}

constexpr ShaderText kShader = {.body = R"(OpSelectionMerge %join None
                                           OpSwitch %x %join 0 %a 1 %b
                                           %a = OpLabel
                                           OpBranch %join
                                           %b = OpLabel
                                           OpBranch %join
                                           %join = OpLabel
                                           %phi = OpPhi %uint %y %entry %uint_1 %a %uint_2 %b
                                           OpStore %out %phi)"};

TEST(PermutePhiOperands, TakesThePairsInTheListedOrder) {
  EXPECT_THAT(Fixture(kShader).Apply(Permute("%phi", "2, 0, 1")), Changes(R"(  %join = OpLabel
                         - %phi = OpPhi %uint %y %entry %uint_1 %a %uint_2 %b
                         + %phi = OpPhi %uint %uint_2 %b %y %entry %uint_1 %a)"));
}

TEST(PermutePhiOperands, NeedsAPhiAndAPermutation) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Permute("%x", "")), IsInapplicable("not a phi"));
  for (std::string_view order : {"", "1, 0", "0, 2, 2", "0, 1, 3", "0, 1, 2, 3"}) {
    EXPECT_THAT(shader.Check(Permute("%phi", order)), IsInapplicable("does not permute"));
  }
}

}  // namespace
}  // namespace morph
