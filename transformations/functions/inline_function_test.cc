#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "core/ir/decorations.h"
#include "testing/fixture.h"

namespace morph {
namespace {

constexpr std::string_view kCall = R"(%call = OpFunctionCall %uint %f %x
                                      OpBranch %next
                                      %next = OpLabel
                                      %phi = OpPhi %uint %call %entry
                                      OpStore %out %phi)";

constexpr std::string_view kCallInLoop = R"(OpBranch %header
                                            %header = OpLabel
                                            %i = OpPhi %uint %uint_0 %entry %j %latch
                                            OpLoopMerge %done %latch None
                                            OpBranch %body
                                            %body = OpLabel
                                            %call = OpFunctionCall %uint %f %x
                                            OpBranch %latch
                                            %latch = OpLabel
                                            %j = OpIAdd %uint %i %uint_1
                                            %again = OpULessThan %bool %j %uint_2
                                            OpBranchConditional %again %header %done
                                            %done = OpLabel
                                            OpStore %out %call)";

constexpr std::string_view kAdds = "%sum = OpIAdd %uint %p %p\nOpReturnValue %sum";

constexpr std::string_view kAccumulates = R"(%v = OpVariable %ptr_uint Function %uint_1
                                             %old = OpLoad %uint %v
                                             %sum = OpIAdd %uint %old %p
                                             OpStore %v %sum
                                             OpReturnValue %sum)";

// `callee` follows the label of %f, whose parameter is %p.
Fixture Shader(std::string_view callee, std::string_view body = kCall,
               std::string_view annotations = "") {
  return Fixture({.annotations = annotations,
                  .globals = "%unary = OpTypeFunction %uint %uint",
                  .body = body,
                  .functions = absl::StrCat("%f = OpFunction %uint None %unary\n"
                                            "%p = OpFunctionParameter %uint\n%start = OpLabel\n",
                                            callee, "\nOpFunctionEnd")});
}

// The copy of %name is %name2.
std::string Step(std::string_view names, bool is_faithful = false,
                 std::string_view call = "%call") {
  std::string map;
  for (std::string_view name : absl::StrSplit(names, ' ', absl::SkipEmpty())) {
    absl::StrAppend(&map, " result_id_map { first: ", name, " second: ", name, "2 }");
  }
  return absl::Substitute("inline_function { function_call_id: $0 is_faithful: $1 $2 }", call,
                          is_faithful, map);
}

TEST(InlineFunction, CopiesTheBodyWithTheArguments) {
  EXPECT_THAT(Shader(kAdds).Apply(Step("%sum")), Changes(R"(
        %out = OpAccessChain %buffer_uint %buffer %uint_2
      - %call = OpFunctionCall %uint %f %x
      + %sum2 = OpIAdd %uint %x %x
      + %call = OpCopyObject %uint %sum2)"));
}

TEST(InlineFunction, CarriesBlocksPhisAndFacts) {
  Fixture shader = Shader(R"(OpSelectionMerge %merge None
                             OpBranchConditional %true %merge %dead
                             %merge = OpLabel
                             %unused = OpPhi %uint %p %start %uint_0 %dead
                             OpReturnValue %p
                             %dead = OpLabel
                             OpBranch %merge)");
  shader.GivenDead("%dead").GivenIrrelevant("%unused").Apply(Step("%merge %unused %dead"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr(Tidy(R"(
      OpBranchConditional %true %merge2 %dead2
      %merge2 = OpLabel
      %unused2 = OpPhi %uint %x %entry %uint_0 %dead2
      %call = OpCopyObject %uint %x
      OpBranch %next
      %dead2 = OpLabel
      OpBranch %merge2
      %next = OpLabel
      %phi = OpPhi %uint %call %merge2)")));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%dead2")));
  EXPECT_FALSE(shader.facts().IsDead(shader.block("%merge2")));
  EXPECT_TRUE(shader.facts().IsIrrelevant(shader["%unused2"]));
}

TEST(InlineFunction, PutsTheNewBlocksBeforeTheSuccessor) {
  Fixture shader = Shader("OpBranch %end\n%end = OpLabel\nOpReturnValue %p",
                          R"(OpSelectionMerge %next None
                             OpBranchConditional %true %then %else
                             %then = OpLabel
                             %call = OpFunctionCall %uint %f %x
                             OpBranch %next
                             %else = OpLabel
                             OpBranch %next
                             %next = OpLabel)");
  shader.Apply(Step("%end"));
  EXPECT_EQ(shader.block("%else").next(), shader.block("%end2"));
}

TEST(InlineFunction, InitialisesVariablesAtEveryRun) {
  EXPECT_THAT(Shader(kAccumulates).Check(Step("%v %old %sum")), IsApplicable());
  Fixture shader = Shader(kAccumulates, kCallInLoop);
  EXPECT_THAT(shader.Check(Step("%v %old %sum")), IsUnproven("initialised at every call"));
  shader.Apply(Step("%v %old %sum", true));
  EXPECT_EQ(shader["%v2"].block(), shader.block("%entry"));
  EXPECT_THAT(shader.Text(), testing::HasSubstr("%body = OpLabel\nOpStore %v2 %uint_1\n"));
}

TEST(InlineFunction, KeepsDecorationsOnlyIfFaithful) {
  Fixture shader = Shader(kAdds, kCall, "OpDecorate %sum RelaxedPrecision");
  EXPECT_THAT(shader.Check(Step("%sum")), IsUnproven("decoration would be lost"));
  shader.Apply(Step("%sum", true));
  EXPECT_TRUE(HasDecoration(shader["%sum2"], spv::Decoration::RelaxedPrecision));
}

TEST(InlineFunction, CopiesAnIrrelevantArgumentSoThatItsUsesAgree) {
  Fixture shader = Shader(kAdds);
  shader.GivenIrrelevant("%x");
  EXPECT_THAT(shader.Check(Step("%sum")), IsUnproven("irrelevant argument"));
  EXPECT_THAT(shader.Check(Step("%sum", true)), IsInapplicable("parameter has no fresh id"));
  shader.Apply(Step("%p %sum", true));
  EXPECT_THAT(shader.Text(),
              testing::HasSubstr("%p2 = OpCopyObject %uint %x\n%sum2 = OpIAdd %uint %p2 %p2\n"));
  EXPECT_FALSE(shader.facts().IsIrrelevant(shader["%p2"]));
}

TEST(InlineFunction, NeedsACallBeforeABranchAndAnIdForEachCopy) {
  EXPECT_THAT(Shader(kAdds).Check(Step("%sum", false, "%x")), IsInapplicable("call is missing"));
  EXPECT_THAT(Shader(kAdds, "%call = OpFunctionCall %uint %f %x").Check(Step("%sum")),
              IsInapplicable("does not follow"));
  EXPECT_THAT(Shader(kAdds).Check(Step("")), IsInapplicable("no fresh id"));
  EXPECT_THAT(Shader(kAdds).GivenDead("%start").Check(Step("%sum")), IsUnproven("marked dead"));
}

TEST(InlineFunction, DropsTheBranchAfterACalleeThatNeverReturns) {
  EXPECT_THAT(Shader("OpUnreachable").Check(Step("")), IsInapplicable("result is used"));
  Fixture shader = Shader("OpUnreachable", R"(OpSelectionMerge %next None
                                              OpBranchConditional %true %next %never
                                              %never = OpLabel
                                              %call = OpFunctionCall %uint %f %x
                                              OpBranch %next
                                              %next = OpLabel)");
  EXPECT_THAT(shader.Apply(Step("")), Changes(R"(
        %never = OpLabel
      - %call = OpFunctionCall %uint %f %x
      - OpBranch %next
      + OpUnreachable)"));
}

TEST(InlineFunction, EndsNoInvocationInALoopInsideAContinueConstruct) {
  Fixture shader = Shader(R"(OpSelectionMerge %on None
                             OpBranchConditional %true %on %stop
                             %stop = OpLabel
                             OpUnreachable
                             %on = OpLabel
                             OpReturnValue %p)",
                          R"(OpBranch %outer
                             %outer = OpLabel
                             OpLoopMerge %done %continue None
                             OpBranch %continue
                             %continue = OpLabel
                             OpBranch %inner
                             %inner = OpLabel
                             OpLoopMerge %back %latch None
                             OpBranch %body
                             %body = OpLabel
                             %call = OpFunctionCall %uint %f %x
                             OpBranch %latch
                             %latch = OpLabel
                             OpBranchConditional %false %inner %back
                             %back = OpLabel
                             OpBranchConditional %false %outer %done
                             %done = OpLabel)");
  EXPECT_FALSE(shader.IsCertain(Step("%stop %on")));
  EXPECT_THAT(shader.Check(Step("%stop %on")), IsInapplicable("continue construct"));
}

TEST(InlineFunction, NeedsOneReturnOutsideEveryConstruct) {
  const auto ending_in = [](std::string_view terminator) {
    return Shader(absl::StrCat(R"(OpBranch %loop
                                  %loop = OpLabel
                                  OpLoopMerge %merge %back None
                                  OpBranch %inside
                                  %inside = OpLabel
                                  OpReturnValue %p
                                  %back = OpLabel
                                  OpBranch %loop
                                  %merge = OpLabel
                                  )",
                               terminator));
  };
  const std::string step = Step("%loop %inside %back %merge");
  EXPECT_THAT(ending_in("OpReturnValue %p").Check(step), IsInapplicable("several returns"));
  EXPECT_THAT(ending_in("OpUnreachable").Check(step), IsUnproven("inside a construct"));
}

}  // namespace
}  // namespace morph
