#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Replace(std::string_view arms, std::string_view select = "%min") {
  return absl::Substitute("replace_opselect_with_conditional_branch { select_id: $0 $1 }", select,
                          arms);
}

std::string Body(std::string_view select = "%min = OpSelect %uint %less %x %y\nOpStore %out %min") {
  return absl::StrCat("%less = OpULessThan %bool %x %y\nOpBranch %block\n%block = OpLabel\n",
                      select);
}

TEST(ReplaceOpSelectWithConditionalBranch, MakesBothArms) {
  Fixture shader({.body = Body()});
  shader.Apply(Replace("true_block_id: %yes false_block_id: %no"));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(OpSelectionMerge %block None
                                               OpBranchConditional %less %yes %no
                                               %yes = OpLabel
                                               OpBranch %block
                                               %no = OpLabel
                                               OpBranch %block
                                               %block = OpLabel
                                               %min = OpPhi %uint %x %yes %y %no)")));
}

TEST(ReplaceOpSelectWithConditionalBranch, MakesEitherArmAlone) {
  EXPECT_THAT(Fixture({.body = Body()}).Apply(Replace("true_block_id: %yes")),
              HasSubstr("OpPhi %uint %x %yes %y %entry"));
  EXPECT_THAT(Fixture({.body = Body()}).Apply(Replace("false_block_id: %no")),
              HasSubstr("OpPhi %uint %x %entry %y %no"));
  EXPECT_THAT(Fixture({.body = Body()}).Check(Replace("")), IsInapplicable("neither arm"));
}

TEST(ReplaceOpSelectWithConditionalBranch, NeedsAScalarSelectThatStartsAPlainBlock) {
  constexpr std::string_view kArm = "true_block_id: %new";
  constexpr std::string_view kSelect = "%min = OpSelect %uint %true %x %y";
  EXPECT_THAT(Fixture({.body = Body()}).Check(Replace(kArm, "%x")),
              IsInapplicable("not an OpSelect"));
  EXPECT_THAT(Fixture({.body = kSelect}).Check(Replace(kArm)), IsInapplicable("first instruction"));
  EXPECT_THAT(Fixture({.body = IfElse({.yes = kSelect})}).Check(Replace(kArm)),
              IsInapplicable("single plain OpBranch"));
  EXPECT_THAT(Fixture({.body = IfElse({.join = kSelect})}).Check(Replace(kArm)),
              IsInapplicable("single plain OpBranch"));
  Fixture vectors({.globals = "%v2bool = OpTypeVector %bool 2\n%mask = OpConstantNull %v2bool\n%v "
                              "= OpConstantNull %v2uint",
                   .body = Body("%min = OpSelect %v2uint %mask %v %v")});
  EXPECT_THAT(vectors.Check(Replace(kArm)), IsInapplicable("is a vector"));
}

TEST(ReplaceOpSelectWithConditionalBranch, NeverBranchesOnAnUndefinedValue) {
  Fixture shader({.globals = "%undefined = OpUndef %bool",
                  .body = Body("%min = OpSelect %uint %undefined %x %x")});
  EXPECT_THAT(shader.Check(Replace("true_block_id: %new")), IsUnproven("may be undefined"));
}

}  // namespace
}  // namespace morph
