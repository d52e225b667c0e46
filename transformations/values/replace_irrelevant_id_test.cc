#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.globals = "%undefined = OpUndef %uint",
                                .body = R"(%quotient = OpUDiv %uint %uint_2 %uint_2
               %shifted = OpShiftLeftLogical %uint %x %uint_2
               OpSelectionMerge %end None
               OpBranchConditional %true %end %dead
               %dead = OpLabel
               %never = OpUDiv %uint %x %uint_2
               OpBranch %end
               %end = OpLabel)"};

std::string Replace(std::string_view use, std::string_view replacement) {
  return absl::Substitute("replace_irrelevant_id { id_use_descriptor $0 replacement_id: $1 }", use,
                          replacement);
}

TEST(ReplaceIrrelevantId, NeedsTheFact) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Replace("@%quotient:0", "%y")),
              IsUnproven("not known to be irrelevant"));
  EXPECT_THAT(shader.GivenIrrelevant("%uint_2").Apply(Replace("@%quotient:0", "%y")),
              testing::EndsWith("+ %quotient = OpUDiv %uint %y %uint_2\n"));
}

TEST(ReplaceIrrelevantId, KeepsLiveCodeDefined) {
  Fixture shader(kShader);
  shader.GivenIrrelevant("%uint_2").GivenDead("%dead");
  EXPECT_THAT(shader.Check(Replace("@%quotient:1", "%y")), IsUnproven("constrained"));
  EXPECT_THAT(shader.Check(Replace("@%shifted:1", "%y")), IsUnproven("constrained"));
  EXPECT_THAT(shader.Check(Replace("@%quotient:0", "%undefined")), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.Apply(Replace("@%never:1", "%undefined")),
              testing::HasSubstr("OpUDiv %uint %x %undefined"));
}

TEST(ReplaceIrrelevantId, NeedsAnAvailableValueOfTheSameType) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Replace("@%quotient:0", "%true")), IsInapplicable("another type"));
  EXPECT_THAT(shader.Check(Replace("@%quotient:0", "%shifted")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Replace("@%out:1", "%uint_1")), IsInapplicable("cannot be replaced"));
  EXPECT_THAT(shader.Check(Replace("@%y:0", "%in_x")),
              IsInapplicable("pointer is never irrelevant"));
}

}  // namespace
}  // namespace morph
