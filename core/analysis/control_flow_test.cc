
#include "core/checking.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr ShaderText kShader = {.body = R"(OpBranch %loop
                                           %loop = OpLabel
                                           OpLoopMerge %end %continue None
                                           OpBranch %early
                                           %early = OpLabel
                                           OpBranch %if
                                           %if = OpLabel
                                           OpSelectionMerge %never None
                                           OpBranchConditional %true %then %else
                                           %then = OpLabel
                                           OpBranch %end
                                           %else = OpLabel
                                           OpBranch %continue
                                           %never = OpLabel
                                           OpUnreachable
                                           %continue = OpLabel
                                           OpBranch %loop
                                           %end = OpLabel)"};

TEST(ControlFlow, FindsDominators) {
  Fixture shader(kShader);
  const ControlFlow& flow = shader.context().flow();
  EXPECT_EQ(flow.ImmediateDominator(shader.block("%end")), shader.block("%then"));
  EXPECT_TRUE(flow.Dominates(shader.block("%loop"), shader.block("%continue")));
  EXPECT_TRUE(flow.Dominates(shader.block("%then"), shader.block("%then")));
  EXPECT_FALSE(flow.Dominates(shader.block("%then"), shader.block("%else")));
  EXPECT_FALSE(flow.IsReachable(shader.block("%never")));
  EXPECT_FALSE(flow.Dominates(shader.block("%if"), shader.block("%never")));
}

TEST(ControlFlow, FindsConstructsEvenOfUnreachableMergeBlocks) {
  Fixture shader(kShader);
  const ControlFlow& flow = shader.context().flow();
  EXPECT_EQ(flow.ConstructOf(shader.block("%then")), shader.block("%if").merge());
  EXPECT_EQ(flow.NestingOf(shader.block("%then")).depth, 2u);
  EXPECT_EQ(flow.ConstructOf(shader.block("%never")), shader.block("%loop").merge());
  EXPECT_TRUE(flow.NestingOf(shader.block("%continue")).in_continue);
  EXPECT_FALSE(flow.NestingOf(shader.block("%else")).in_continue);
  EXPECT_FALSE(flow.ConstructOf(shader.block("%end")));
}

TEST(ControlFlow, FollowsEdits) {
  Fixture shader(kShader);
  Context& context = shader.context();
  ASSERT_EQ(CheckAnalyses(context), absl::OkStatus());
  const Block tail = context.Edit().SplitBlock(shader.block("%if").merge(), shader.id("%tail"));
  EXPECT_EQ(context.flow().ImmediateDominator(shader.block("%else")), tail);
  context.Edit().AddDetour(shader.block("%if"), shader.id("%detour"), {shader.id("%true"), true});
  EXPECT_EQ(CheckAnalyses(context), absl::OkStatus());
  context.Edit().AddExit(shader.block("%early"), shader.block("%end"), {shader.id("%true"), true},
                         {});
  EXPECT_EQ(context.flow().ImmediateDominator(shader.block("%end")), shader.block("%early"));
  EXPECT_EQ(CheckAnalyses(context), absl::OkStatus());
}

TEST(ControlFlow, IsRepairedWhenAStepEnds) {
  Fixture shader(kShader);
  Context& context = shader.context();
  const auto redirect = [&](const char* from, const char* to) {
    ASSERT_EQ(CheckAnalyses(context), absl::OkStatus());
    context.Edit().SetOperand(shader.block(from).terminator().use(0), shader.id(to));
    context.FinishStep();
    ASSERT_EQ(CheckAnalyses(context), absl::OkStatus());
  };
  context.Edit().AddExit(shader.block("%early"), shader.block("%continue"),
                         {shader.id("%true"), true}, {});
  context.FinishStep();
  redirect("%else", "%end");
  EXPECT_EQ(context.flow().ImmediateDominator(shader.block("%end")), shader.block("%if"));
  redirect("%then", "%continue");
  EXPECT_EQ(context.flow().ImmediateDominator(shader.block("%end")), shader.block("%else"));
  redirect("%else", "%never");
  EXPECT_TRUE(context.flow().IsReachable(shader.block("%never")));
  EXPECT_FALSE(context.flow().IsReachable(shader.block("%end")));
}

TEST(CheckingMode, FindsWhatAnEditBehindTheContextsBackLeavesStale) {
  Fixture shader(kShader);
  ASSERT_EQ(CheckAnalyses(shader.context()), absl::OkStatus());
  EditListener nobody;
  Editor editor(const_cast<Module&>(shader.context().module()), nobody);
  editor.SetOperand(shader.block("%else").terminator().use(0), shader.id("%end"));
  EXPECT_THAT(CheckAnalyses(shader.context()).message(), testing::HasSubstr("stale domina"));
}

}  // namespace
}  // namespace morph
