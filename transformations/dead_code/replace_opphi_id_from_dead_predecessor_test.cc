#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
    OpSelectionMerge %end None
    OpBranchConditional %false %dead %end
    %dead = OpLabel
    %sum = OpIAdd %uint %x %y
    OpBranch %end
    %end = OpLabel
    %phi = OpPhi %uint %x %entry %y %dead
    OpStore %out %phi)"};

std::string Replace(std::string_view predecessor, std::string_view value,
                    std::string_view phi = "%phi") {
  return absl::Substitute(
      "replace_opphi_id_from_dead_predecessor { pred_label_id: $0 replacement_id: $1 opphi_id: $2 "
      "}",
      predecessor, value, phi);
}

TEST(ReplaceOpPhiIdFromDeadPredecessor, Replaces) {
  EXPECT_THAT(Fixture(kShader).GivenDead("%dead").Apply(Replace("%dead", "%sum")), Changes(R"(
        %end = OpLabel
      - %phi = OpPhi %uint %x %entry %y %dead
      + %phi = OpPhi %uint %x %entry %sum %dead)"));
}

TEST(ReplaceOpPhiIdFromDeadPredecessor, ChecksTheEdgeAndTheValue) {
  Fixture shader(kShader);
  shader.GivenDead("%dead");
  EXPECT_THAT(shader.Check(Replace("%dead", "%x", "%sum")), IsInapplicable("phi is missing"));
  EXPECT_THAT(shader.Check(Replace("%end", "%x")), IsInapplicable("no such predecessor"));
  EXPECT_THAT(shader.Check(Replace("%dead", "%phi")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Replace("%dead", "%true")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Replace("%entry", "%y")), IsUnproven("not known to be dead"));
}

}  // namespace
}  // namespace morph
