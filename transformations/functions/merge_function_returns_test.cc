#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

// %f returns from inside a loop, whose merge block ends in `after`.
Fixture Shader(std::string_view after = "OpBranch %rest\n%rest = OpLabel\nOpReturnValue %kept") {
  return Fixture({.globals = "%unary = OpTypeFunction %uint %uint\n%undefined = OpUndef %uint",
                  .body = "%call = OpFunctionCall %uint %f %x\nOpStore %out %call",
                  .functions = absl::StrCat(R"(%f = OpFunction %uint None %unary
                                               %p = OpFunctionParameter %uint
                                               %start = OpLabel
                                               OpBranch %loop
                                               %loop = OpLabel
                                               %less = OpULessThan %bool %p %uint_2
                                               OpLoopMerge %exit %latch None
                                               OpBranchConditional %less %early %latch
                                               %early = OpLabel
                                               OpReturnValue %uint_1
                                               %latch = OpLabel
                                               %late = OpIAdd %uint %p %uint_2
                                               OpBranchConditional %false %loop %exit
                                               %exit = OpLabel
                                               %kept = OpPhi %uint %late %latch
                                               )",
                                            after, "\nOpFunctionEnd")});
}

struct Step {
  std::string Text() const {
    return absl::Substitute(
        "merge_function_returns { function_id: $0 outer_header_id: %header outer_return_id: "
        "%return "
        "unreachable_continue_id: %continue return_val_id: $1 any_returnable_val_id: $2 "
        "return_merging_info { merge_block_id: $3 is_returning_id: %is_returning "
        "maybe_return_val_id: %maybe opphi_to_suitable_id { first: %kept second: %uint_2 } } }",
        function, value, placeholder, exit);
  }

  std::string_view function = "%f";
  std::string_view value = "%value";
  std::string_view placeholder = "0";
  std::string_view exit = "%exit";
};

TEST(MergeFunctionReturns, BreaksOutOfEachLoop) {
  Fixture shader = Shader();
  shader.Apply(Step().Text());
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      %start = OpLabel
      OpBranch %header
      %header = OpLabel
      OpLoopMerge %return %continue None
      OpBranch %loop)")));
  EXPECT_THAT(shader.Text(), testing::EndsWith(Tidy(R"(
      %exit = OpLabel
      %is_returning = OpPhi %bool %true %early %false %latch
      %maybe = OpPhi %uint %uint_1 %early %uint_0 %latch
      %kept = OpPhi %uint %late %latch %uint_2 %early
      OpBranchConditional %is_returning %return %rest
      %rest = OpLabel
      OpBranch %return
      %return = OpLabel
      %value = OpPhi %uint %maybe %exit %kept %rest
      OpReturnValue %value
      %continue = OpLabel
      OpBranch %header
      OpFunctionEnd)")));
}

TEST(MergeFunctionReturns, ForgetsTheSynonymsOfAPhiThatGetsAPlaceholder) {
  Fixture shader = Shader();
  shader.GivenSynonyms("%kept", "%late").Apply(Step().Text());
  EXPECT_FALSE(shader.AreSynonyms("%kept", "%late"));
}

TEST(MergeFunctionReturns, NeedsAFunctionThatStartsWithABranchAndItsIds) {
  const auto check = [](const Step& step) { return Shader().Check(step.Text()); };
  EXPECT_THAT(check({.function = "%x"}), IsInapplicable("function is missing"));
  EXPECT_THAT(check({.function = "%main"}), IsInapplicable("does not end in OpBranch"));
  EXPECT_THAT(check({.value = "0"}), IsInapplicable("value has no fresh id"));
  EXPECT_THAT(check({.exit = "%loop"}), IsInapplicable("block has no fresh ids"));
  EXPECT_THAT(check({.placeholder = "%late"}), IsInapplicable("placeholder"));
  EXPECT_THAT(check({.placeholder = "%undefined"}), IsUnproven("may be undefined"));
}

TEST(MergeFunctionReturns, NeedsMergeBlocksThatCanPassTheBreakOn) {
  const std::string step = Step().Text();
  EXPECT_THAT(Shader("OpReturnValue %kept").Check(step), IsInapplicable("more than phis"));
  EXPECT_THAT(Shader("OpBranch %rest\n%rest = OpLabel\nOpReturnValue %late").Check(step),
              IsInapplicable("would not dominate"));
  EXPECT_THAT(Shader().GivenDead("%exit").Check(step), IsUnproven("marked dead"));
  EXPECT_THAT(Shader().GivenIrrelevant("%true").Check(step), IsInapplicable("true or false"));
}

}  // namespace
}  // namespace morph
