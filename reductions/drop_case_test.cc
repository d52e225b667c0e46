#include "reducer/reduction_fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(
      OpSelectionMerge %merge None
      OpSwitch %x %merge 1 %one 2 %two
      %one = OpLabel
      OpBranch %merge
      %two = OpLabel
      OpBranch %merge
      %merge = OpLabel)"};

TEST(DropCase, DropsACaseWithItsBlock) {
  ExpectChange({"drop_case", 0, "OpSwitch"}, kShader, R"(
      OpSelectionMerge %merge None
      - OpSwitch %x %merge 1 %one 2 %two
      + OpSwitch %x %merge 1 %one
      OpBranch %merge
      - %two = OpLabel
      - OpBranch %merge)");
}

TEST(DropCase, MakesTheLastCaseTheDefault) {
  ExpectChange({"drop_case", 1}, kShader, R"(
      OpSelectionMerge %merge None
      - OpSwitch %x %merge 1 %one 2 %two
      + OpSwitch %x %two 1 %one)");
}

}  // namespace
}  // namespace morph
