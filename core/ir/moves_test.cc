#include "core/checking.h"
#include "testing/fixture.h"

namespace morph {
namespace {

using testing::HasSubstr;
constexpr ShaderText kShader = {.globals = "%undefined = OpUndef %uint",
                                .body = R"(%vague = OpIAdd %uint %undefined %uint_1
               %call = OpFunctionCall %void %g
               OpBranch %middle
               %middle = OpLabel
               %sum = OpIAdd %uint %uint_1 %uint_2
               OpBranch %end
               %end = OpLabel)",
                                .functions = R"(%f = OpFunction %void None %fn
                    %f_entry = OpLabel
                    OpReturn
                    OpFunctionEnd
                    %g = OpFunction %void None %fn
                    %g_entry = OpLabel
                    OpReturn
                    OpFunctionEnd)"};

void ExpectWhole(Context& context) {
  context.FinishStep();
  EXPECT_EQ(Validate(context.module().Write(), context.target()).message(), "");
  EXPECT_EQ(CheckAnalyses(context, true).message(), "");
}

TEST(Editor, MovesInstructionsToAnotherFunctionWithWhatIsKnownOfThem) {
  Fixture shader(kShader);
  Context& context = shader.GivenIrrelevant("%vague").context();
  const Function callee = shader["%g"].function();
  EXPECT_EQ(context.calls().EntryPointsReaching(callee).size(), 1u);
  context.Edit().MoveAfter(shader["%f_entry"], shader["%vague"]);
  context.Edit().MoveAfter(shader["%f_entry"], shader["%call"]);
  ExpectWhole(context);
  EXPECT_TRUE(context.calls().EntryPointsReaching(callee).empty());
  EXPECT_TRUE(context.facts().IsIrrelevant(shader["%vague"]));
  EXPECT_FALSE(context.definedness().IsDefined(shader["%vague"]));
}

TEST(Editor, MovesABlockIntoANewFunction) {
  Fixture shader(kShader);
  Editor edit = shader.context().Edit();
  edit.SetOperand(shader.block("%entry").terminator().use(0), shader.id("%end"));
  edit.Replace(shader.block("%middle").terminator(), {Op::OpReturn});
  edit.Append(
      {Op::OpFunction, shader.id("%void"), shader.id("%new"), {Literal(0), shader.id("%fn")}});
  edit.MoveBlockBefore(edit.Append({Op::OpFunctionEnd}), shader.block("%middle"));
  ExpectWhole(shader.context());
  EXPECT_EQ(shader["%sum"].function().id(), shader.id("%new"));
}

TEST(Editor, MovesAFunction) {
  Fixture shader(kShader);
  shader.context().Edit().MoveFunctionAfter(shader["%g"].function().end(),
                                            shader["%main"].function());
  ExpectWhole(shader.context());
  EXPECT_TRUE(shader["%g"].IsBefore(shader["%main"]));
}

TEST(Editor, PoolsAReplacementUnderItsNewType) {
  Fixture shader(kShader);
  shader.context().Edit().Replace(shader["%sum"],
                                  {Op::OpLogicalNot, shader.id("%bool"), 0, {shader.id("%true")}});
  ExpectWhole(shader.context());
  EXPECT_THAT(shader.Text(), HasSubstr("%sum = OpLogicalNot %bool %true"));
}

TEST(Editor, GivesAnHeirItsOriginalsFactsAndJudgement) {
  Fixture shader(kShader);
  Editor edit = shader.GivenIrrelevant("%vague").context().Edit();
  const Inst heir = edit.InsertAfter(
      shader["%sum"],
      {Op::OpCopyObject, shader.id("%uint"), shader.id("%heir"), {shader.id("%sum")}});
  edit.Inherit(heir, shader["%vague"]);
  ExpectWhole(shader.context());
  EXPECT_TRUE(shader.facts().IsIrrelevant(heir));
  EXPECT_FALSE(shader.context().definedness().IsDefined(heir));
}

}  // namespace
}  // namespace morph
