#include <string>
#include <string_view>

#include "absl/strings/substitute.h"
#include "testing/fixture.h"

namespace morph {
namespace {

std::string Call(std::string_view callee, std::string_view arguments, std::string_view point) {
  return absl::Substitute(
      "function_call { fresh_id: %new callee_id: $0 argument_id: [ $1 ] "
      "instruction_to_insert_before @$2 }",
      callee, arguments, point);
}

Fixture Shader() {
  Fixture shader({.globals = R"(%fn_f = OpTypeFunction %uint %uint %ptr_uint %ptr_uint
                                %ptr_private = OpTypePointer Private %uint
                                %global = OpVariable %ptr_private Private %uint_0
                                %undef = OpUndef %uint)",
                  .variables = R"(%a = OpVariable %ptr_uint Function %uint_0
                                  %b = OpVariable %ptr_uint Function %uint_0
                                  %relevant = OpVariable %ptr_uint Function %uint_0
                                  %unset = OpVariable %ptr_uint Function)",
                  .body = R"(%copy = OpCopyObject %ptr_uint %a
                             %live = OpIAdd %uint %x %y
                             OpSelectionMerge %merge None
                             OpBranchConditional %false %never %merge
                             %never = OpLabel
                             %dead = OpIAdd %uint %x %y
                             OpBranch %merge
                             %merge = OpLabel
                             OpStore %out %live)",
                  .functions = R"(%f = OpFunction %uint None %fn_f
                                  %value = OpFunctionParameter %uint
                                  %p = OpFunctionParameter %ptr_uint
                                  %q = OpFunctionParameter %ptr_uint
                                  %f_entry = OpLabel
                                  OpStore %p %value
                                  OpReturnValue %value
                                  OpFunctionEnd
                                  %writer = OpFunction %void None %fn
                                  %writer_entry = OpLabel
                                  %in_writer = OpCopyObject %uint %uint_1
                                  OpStore %global %in_writer
                                  OpReturn
                                  OpFunctionEnd
                                  %outer = OpFunction %void Pure %fn
                                  %outer_entry = OpLabel
                                  %inner = OpFunctionCall %void %writer
                                  OpReturn
                                  OpFunctionEnd)"});
  shader.GivenDead("%never").Given("function_is_livesafe_fact { function_id: %f }");
  shader.GivenIrrelevantPointee("%a").GivenIrrelevantPointee("%b").GivenIrrelevantPointee("%unset");
  return shader;
}

TEST(FunctionCall, CallsALivesafeFunctionFromLiveCode) {
  EXPECT_THAT(Shader().Apply(Call("%f", "%x, %a, %b", "%live")),
              Changes(R"(  %copy = OpCopyObject %ptr_uint %a
                         + %new = OpFunctionCall %uint %f %x %a %b)"));
}

TEST(FunctionCall, CallsAnyFunctionWithAnythingFromDeadCode) {
  EXPECT_THAT(Shader().Apply(Call("%writer", "", "%dead")),
              Changes("%never = OpLabel\n + %new = OpFunctionCall %void %writer"));
  EXPECT_TRUE(Shader().IsCertain(Call("%f", "%undef, %relevant, %relevant", "%dead")));
}

TEST(FunctionCall, NeedsACalleeAndArgumentsThatFit) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check(Call("%x", "", "%dead")), IsInapplicable("the callee is missing"));
  EXPECT_THAT(shader.Check(Call("%main", "", "%in_writer")), IsInapplicable("entry point"));
  EXPECT_THAT(shader.Check(Call("%writer", "", "%a")), IsInapplicable("nothing can be inserted"));
  EXPECT_THAT(shader.Check(Call("%f", "%x, %a", "%dead")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Call("%f", "%true, %a, %b", "%dead")), IsInapplicable("do not match"));
  EXPECT_THAT(shader.Check(Call("%f", "%dead, %a, %b", "%live")), IsInapplicable("not available"));
  EXPECT_THAT(shader.Check(Call("%f", "%x, %copy, %b", "%dead")),
              IsInapplicable("may not be passed"));
}

TEST(FunctionCall, NeverRecurses) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check(Call("%writer", "", "%in_writer")), IsInapplicable("recurse"));
  EXPECT_THAT(shader.Check(Call("%outer", "", "%in_writer")), IsInapplicable("recurse"));
}

TEST(FunctionCall, LiveArgumentsMustBeHarmless) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check(Call("%f", "%x, %relevant, %b", "%live")), IsUnproven("irrelevant"));
  EXPECT_THAT(shader.Check(Call("%f", "%x, %unset, %b", "%live")),
              IsUnproven("pointee may be undefined"));
  EXPECT_THAT(shader.Check(Call("%f", "%x, %a, %a", "%live")), IsUnproven("alias"));
  EXPECT_THAT(shader.Check(Call("%f", "%undef, %a, %b", "%live")),
              IsUnproven("an argument may be undefined"));
  EXPECT_THAT(shader.GivenIrrelevant("%y").Check(Call("%f", "%y, %a, %b", "%live")),
              IsUnproven("an argument is irrelevant"));
}

TEST(FunctionCall, ALiveCalleeMustBeHarmless) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check(Call("%writer", "", "%live")), IsUnproven("livesafe"));
  shader.Given("function_is_livesafe_fact { function_id: %writer }");
  EXPECT_THAT(shader.Check(Call("%writer", "", "%live")), IsUnproven("a relevant global"));
  shader.GivenIrrelevantPointee("%global");
  EXPECT_THAT(shader.Check(Call("%writer", "", "%live")), IsApplicable());
  EXPECT_THAT(shader.Check(Call("%writer", "", "%inner")), IsUnproven("Pure or Const"));
}

// Two entry points, each with a dead block. Neither yet calls %f.
Fixture TwoStages(std::string_view body_of_f) {
  Fixture shader({.version = Version(1, 4),
                  .whole = absl::Substitute(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %compute "compute"
      OpEntryPoint Fragment %fragment "fragment"
      OpExecutionMode %compute LocalSize 1 1 1
      OpExecutionMode %fragment OriginUpperLeft
      %void = OpTypeVoid
      %fn = OpTypeFunction %void
      %uint = OpTypeInt 32 0
      %uint_0 = OpConstant %uint 0
      %uint_2 = OpConstant %uint 2
      %ptr_private = OpTypePointer Private %uint
      %ptr_shared = OpTypePointer Workgroup %uint
      %private = OpVariable %ptr_private Private
      %shared = OpVariable %ptr_shared Workgroup
      %compute = OpFunction %void None %fn
      %compute_entry = OpLabel
      OpReturn
      %compute_dead = OpLabel
      %in_compute = OpCopyObject %uint %uint_0
      OpReturn
      OpFunctionEnd
      %fragment = OpFunction %void None %fn
      %fragment_entry = OpLabel
      OpReturn
      %fragment_dead = OpLabel
      %in_fragment = OpCopyObject %uint %uint_0
      OpReturn
      OpFunctionEnd
      %outer = OpFunction %void None %fn
      %outer_entry = OpLabel
      %inner = OpFunctionCall %void %f
      OpReturn
      OpFunctionEnd
      %f = OpFunction %void None %fn
      %f_entry = OpLabel
      $0
      OpFunctionEnd)",
                                            body_of_f)});
  shader.GivenDead("%compute_dead").GivenDead("%fragment_dead");
  return shader;
}

TEST(FunctionCall, TheCallingStageMustAllowAllThatTheCalleeLeadsTo) {
  Fixture kills = TwoStages("OpKill");
  EXPECT_TRUE(kills.IsCertain(Call("%outer", "", "%in_fragment")));
  EXPECT_THAT(kills.Check(Call("%outer", "", "%in_compute")), IsInapplicable("stage"));
  Fixture waits = TwoStages("OpControlBarrier %uint_2 %uint_2 %uint_0\n OpReturn");
  EXPECT_TRUE(waits.IsCertain(Call("%outer", "", "%in_compute")));
  EXPECT_THAT(waits.Check(Call("%outer", "", "%in_fragment")), IsInapplicable("stage"));
}

TEST(FunctionCall, ListsTheCalleesGlobalsInTheEntryPointsThatNowReachIt) {
  EXPECT_THAT(
      TwoStages("OpStore %private %uint_0\n OpReturn").Apply(Call("%outer", "", "%in_compute")),
      Changes(R"(  OpMemoryModel Logical GLSL450
                         - OpEntryPoint GLCompute %compute "compute"
                         + OpEntryPoint GLCompute %compute "compute" %private
                           %compute_dead = OpLabel
                         + %new = OpFunctionCall %void %outer)"));
}

TEST(FunctionCall, BringsNoNewResourceIntoUse) {
  Fixture shader = TwoStages("OpStore %shared %uint_0\n OpReturn");
  EXPECT_THAT(shader.Check(Call("%outer", "", "%in_compute")), IsUnproven("resource"));
  EXPECT_THAT(shader.Check(Call("%outer", "", "%in_fragment")), IsInapplicable("variables"));
}

}  // namespace
}  // namespace morph
