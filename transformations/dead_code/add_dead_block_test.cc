#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpBranch %next
                                           %next = OpLabel
                                           %phi = OpPhi %uint %x %entry
                                           OpStore %out %phi
                                           OpBranch %loop
                                           %loop = OpLabel
                                           OpLoopMerge %end %continue None
                                           OpBranch %body
                                           %body = OpLabel
                                           OpBranch %continue
                                           %continue = OpLabel
                                           OpBranchConditional %true %end %loop
                                           %end = OpLabel)"};

std::string Add(std::string_view block, bool condition = true) {
  return absl::Substitute(
      "add_dead_block { fresh_id: %new existing_block: $0 condition_value: $1 }", block, condition);
}

TEST(AddDeadBlock, AddsAnArmThatIsNotTakenAndExtendsPhis) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Apply(Add("%entry", false)), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      + OpSelectionMerge %next None
      + OpBranchConditional %false %new %next
      + %new = OpLabel
        %next = OpLabel
      - %phi = OpPhi %uint %x %entry
      + %phi = OpPhi %uint %x %entry %x %new)"));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%new")));
  EXPECT_FALSE(shader.facts().IsDead(shader.block("%next")));
  EXPECT_THAT(Fixture(kShader).Apply(Add("%entry")),
              testing::HasSubstr("OpBranchConditional %true %next %new"));
}

TEST(AddDeadBlock, KeepsTheStructure) {
  Fixture shader(kShader);
  EXPECT_THAT(shader.Check(Add("%x")), IsInapplicable("block is missing"));
  EXPECT_THAT(shader.Check(Add("%end")), IsInapplicable("does not end in OpBranch"));
  EXPECT_THAT(shader.Check(Add("%loop")), IsInapplicable("block is a loop header"));
  EXPECT_THAT(shader.Check(Add("%next")), IsInapplicable("successor is"));
  EXPECT_THAT(shader.Check(Add("%body")), IsInapplicable("successor is"));
}

TEST(AddDeadBlock, NeverBranchesOnAnIrrelevantConstant) {
  EXPECT_THAT(Fixture(kShader).GivenIrrelevant("%false").Check(Add("%entry", false)),
              IsInapplicable("constant is missing"));
}

}  // namespace
}  // namespace morph
