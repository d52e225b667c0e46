#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"
#include "testing/flow_shapes.h"

namespace morph {
namespace {

using testing::HasSubstr;

std::string Flatten(std::string_view more = "", std::string_view header = "%entry") {
  return absl::Substitute("flatten_conditional_branch { header_block_id: $0 $1 }", header, more);
}

std::string Wrapper(std::string_view inst, std::string_view placeholder = "%uint_0") {
  return absl::Substitute(R"(side_effect_wrapper_info { instruction $0 merge_block_id: %after
      execute_block_id: %taken actual_result_id: %actual alternative_block_id: %skipped
      placeholder_result_id: %filler value_to_copy_id: $1 })",
                          inst, placeholder);
}

std::string Body(std::string_view yes = "%a = OpIAdd %uint %x %y",
                 std::string_view condition = "%less") {
  return IfElse({.yes = yes,
                 .no = "%b = OpIMul %uint %x %y",
                 .join = "%result = OpPhi %uint %b %no %a %yes\nOpStore %out %result",
                 .condition = condition});
}

TEST(FlattenConditionalBranch, RunsBothArmsInEitherOrder) {
  Fixture shader({.body = Body()});
  shader.Apply(Flatten());
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(%less = OpULessThan %bool %x %y
                                               OpBranch %no
                                               %no = OpLabel
                                               %b = OpIMul %uint %x %y
                                               OpBranch %yes
                                               %yes = OpLabel
                                               %a = OpIAdd %uint %x %y
                                               OpBranch %join
                                               %join = OpLabel
                                               %result = OpSelect %uint %less %a %b)")));
  Fixture other({.body = Body()});
  other.Apply(Flatten("true_branch_first: true"));
  EXPECT_THAT(other.Text(), HasSubstr("%a = OpIAdd %uint %x %y\nOpBranch %no\n"));
}

TEST(FlattenConditionalBranch, WrapsAStore) {
  Fixture shader({.body = IfElse({.no = "OpStore %out %x"})});
  EXPECT_THAT(shader.Check(Flatten()), IsInapplicable("lacks fresh ids"));
  shader.Apply(Flatten(Wrapper("@OpStore")));
  EXPECT_THAT(shader.Text(),
              HasSubstr("OpBranchConditional %less %after %taken\n%taken = OpLabel\nOpStore"));
}

TEST(FlattenConditionalBranch, WrapsALoadAndForgetsWhatItsPlaceholderSpoils) {
  Fixture shader(
      {.body = Body(
           "%same = OpCopyObject %uint %y\n%l = OpLoad %uint %in_x\n%a = OpCopyObject %uint %l")});
  shader.GivenSynonyms("%l", "%x").GivenSynonyms("%a", "%x").GivenSynonyms("%same", "%y");
  shader.Apply(Flatten(Wrapper("@%l")));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(OpBranchConditional %less %taken %skipped
                                               %taken = OpLabel
                                               %actual = OpLoad %uint %in_x
                                               OpBranch %after
                                               %skipped = OpLabel
                                               %filler = OpCopyObject %uint %uint_0
                                               OpBranch %after
                                               %after = OpLabel
                                               %l = OpPhi %uint %actual %taken %filler %skipped)")));
  EXPECT_FALSE(shader.AreSynonyms("%l", "%x"));
  EXPECT_FALSE(shader.AreSynonyms("%a", "%x"));
  EXPECT_TRUE(shader.AreSynonyms("%same", "%y"));
}

TEST(FlattenConditionalBranch, NeedsAWrapperForADivision) {
  Fixture shader(
      {.globals = "%undefined = OpUndef %uint", .body = Body("%a = OpUDiv %uint %x %y")});
  EXPECT_THAT(shader.Check(Flatten()), IsUnproven("not safe"));
  EXPECT_THAT(shader.Check(Flatten(Wrapper("@%a", "%true"))), IsInapplicable("of another type"));
  EXPECT_THAT(shader.Check(Flatten(Wrapper("@%a", "%b"))), IsInapplicable("unavailable"));
  EXPECT_THAT(shader.Check(Flatten(Wrapper("@%a", "%undefined"))), IsUnproven("may be undefined"));
  EXPECT_THAT(shader.Apply(Flatten(Wrapper("@%a"))), HasSubstr("+ %actual = OpUDiv"));
}

TEST(FlattenConditionalBranch, MovesDecorationsUnlessToldToKeepThem) {
  Fixture shader({.annotations = "OpDecorate %a NoContraction", .body = Body()});
  EXPECT_THAT(shader.Check(Flatten(Wrapper("@%a"))), IsUnproven("decorations would be lost"));
  shader.Apply(Flatten(Wrapper("@%a") + " keep_decorations: true"));
  EXPECT_TRUE(HasDecoration(shader["%actual"], spv::Decoration::NoContraction));
  EXPECT_FALSE(HasDecoration(shader["%a"], spv::Decoration::NoContraction));
}

TEST(FlattenConditionalBranch, SelectsAVectorWithAVectorBeforeVersion14) {
  const std::string body = IfElse({.header = "%v = OpCompositeConstruct %v2uint %x %y",
                                   .join = "%result = OpPhi %v2uint %v %yes %v %no"});
  const std::string with_selector = Flatten("fresh_id_for_bvec2_selector: %mask");
  EXPECT_THAT(Fixture({.body = body}).Check(Flatten()), IsInapplicable("before SPIR-V 1.4"));
  EXPECT_THAT(Fixture({.body = body, .version = Version(1, 4)}).Check(Flatten()), IsApplicable());
  EXPECT_THAT(Fixture({.body = body}).Check(with_selector),
              IsInapplicable("vector type is missing"));
  EXPECT_THAT(
      Fixture({.globals = "%v2bool = OpTypeVector %bool 2", .body = body}).Apply(with_selector),
      HasSubstr("+ %mask = OpCompositeConstruct %v2bool %less %less\n+ %result = OpSelect %v2uint "
                "%mask"));
}

TEST(FlattenConditionalBranch, NeedsStraightArmsThatMeet) {
  EXPECT_THAT(Fixture({.body = TwoTripLoop()}).Check(Flatten("", "%loop")),
              IsInapplicable("does not head a selection"));
  for (std::string_view arm :
       {"OpReturn\n%lost = OpLabel", "OpBranchConditional %true %on %join\n%on = OpLabel"}) {
    EXPECT_THAT(Fixture({.body = IfElse({.yes = arm})}).Check(Flatten()),
                IsInapplicable("straight and meet"));
  }
}

// The arms meet at %rest, and `rest` goes on from there to the merge block.
std::string MeetingEarly(std::string_view arms, std::string_view rest) {
  return absl::Substitute(R"(%less = OpULessThan %bool %x %y
                             OpSelectionMerge %merge None
                             $0
                             %rest = OpLabel
                             $1
                             %inner = OpLabel
                             OpStore %out %x
                             OpBranch %last
                             %last = OpLabel
                             OpBranch %merge
                             %merge = OpLabel)",
                          arms, rest);
}

TEST(FlattenConditionalBranch, TakesAnyCodeAfterTheArmsButABreak) {
  for (std::string_view arms :
       {"OpBranchConditional %less %rest %rest",
        "OpBranchConditional %less %yes %rest\n%yes = OpLabel\nOpBranch %rest"}) {
    const std::string nested =
        MeetingEarly(arms, "OpSelectionMerge %last None\nOpBranchConditional %less %inner %last");
    EXPECT_THAT(Fixture({.body = nested}).Apply(Flatten()),
                HasSubstr("- OpSelectionMerge %merge None"));
    const std::string breaking = MeetingEarly(arms, "OpBranchConditional %less %inner %merge");
    EXPECT_THAT(Fixture({.body = breaking}).Check(Flatten()),
                IsInapplicable("needs the selection"));
  }
}

TEST(FlattenConditionalBranch, KeepsFactsTrue) {
  EXPECT_THAT(
      Fixture({.body = Body("%a = OpNot %uint %x", "%true")}).GivenDead("%no").Check(Flatten()),
      IsUnproven("dead block would run"));
  EXPECT_THAT(Fixture({.body = Body()}).GivenIrrelevant("%less").Check(Flatten()),
              IsUnproven("irrelevant condition"));
}

}  // namespace
}  // namespace morph
