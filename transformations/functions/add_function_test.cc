#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "testing/fixture.h"

namespace morph {
namespace {

using testing::HasSubstr;

// The assembler would refuse much of what is tried here. Literals are numbers.
std::string Spell(std::string_view line) {
  std::vector<std::string> words = absl::StrSplit(line, ' ');
  std::string text = "instruction { ";
  size_t next = 0;
  if (words.size() > 1 && words[1] == "=") {
    absl::StrAppend(&text, "result_id: ", words[0]);
    next = 2;
  }
  int opcode = 0;
  while (opcode < 1000 && words[next] != spv::OpToString(static_cast<Op>(opcode))) ++opcode;
  absl::StrAppend(&text, " opcode: ", opcode);
  const bool has_result = next > 0;
  ++next;
  if (has_result && next < words.size()) absl::StrAppend(&text, " result_type_id: ", words[next++]);
  for (; next < words.size(); ++next) {
    const int type = words[next][0] == '%' ? SPV_OPERAND_TYPE_ID : SPV_OPERAND_TYPE_LITERAL_INTEGER;
    absl::StrAppend(&text, " input_operand { operand_type: ", type, " operand_data: ", words[next],
                    " }");
  }
  return text + " } ";
}

// Adds `uint %f(uint %n, uint* %p)`, which starts at %start.
std::string Dead(std::string_view body, std::string_view fields = "") {
  const std::string code = Tidy(absl::StrCat(R"(%f = OpFunction %uint 0 %fn_f
                                                %n = OpFunctionParameter %uint
                                                %p = OpFunctionParameter %ptr_uint
                                                %start = OpLabel)",
                                             "\n", body, "\nOpFunctionEnd"));
  std::string step = "add_function { ";
  for (std::string_view line : absl::StrSplit(code, '\n', absl::SkipEmpty())) step += Spell(line);
  return absl::StrCat(step, fields, " }");
}

std::string Live(std::string_view body, std::string_view fields = "") {
  return Dead(body, absl::StrCat("is_livesafe: true ", fields));
}

std::string Returning(std::string_view body) { return absl::StrCat(body, "\nOpReturnValue %n"); }

Fixture Shader() {
  return Fixture({.capabilities = R"(%glsl = OpExtInstImport "GLSL.std.450")",
                  .globals = R"(%fn_f = OpTypeFunction %uint %uint %ptr_uint
                                %fn_g = OpTypeFunction %void %ptr_uint %ptr_uint
                                %ptr_v2uint = OpTypePointer Function %v2uint
                                %ptr_private = OpTypePointer Private %uint
                                %pair = OpConstantComposite %v2uint %uint_0 %uint_0
                                %other_1 = OpConstant %uint 1
                                %uint_31 = OpConstant %uint 31
                                %uint_999 = OpConstant %uint 999
                                %half = OpConstant %float 0.5
                                %undef = OpUndef %uint
                                %global = OpVariable %ptr_private Private %uint_0
                                %unset = OpVariable %ptr_private Private)",
                  .body = "OpStore %out %x",
                  .functions = R"(%g = OpFunction %void None %fn_g
                                  %g_a = OpFunctionParameter %ptr_uint
                                  %g_b = OpFunctionParameter %ptr_uint
                                  %g_entry = OpLabel
                                  OpReturn
                                  OpFunctionEnd)"});
}

constexpr std::string_view kLoop = R"(OpBranch %header
                                      %header = OpLabel
                                      %more = OpINotEqual %bool %n %uint_0
                                      OpLoopMerge %after %last 0
                                      OpBranchConditional %more %last %after
                                      %last = OpLabel
                                      OpBranch %header
                                      %after = OpLabel
                                      %result = OpPhi %uint %n %header
                                      OpReturnValue %result)";
constexpr std::string_view kLimiter = R"(
    loop_limiter_variable_id: %counter loop_limit_constant_id: %uint_2
    loop_limiter_info { loop_header_id: %header load_id: %count increment_id: %next
                        compare_id: %done logical_op_id: %both phi_id: %uint_0 })";
constexpr std::string_view kChain = R"(%local = OpVariable %ptr_v2uint 7 %pair
                                       %part = OpAccessChain %ptr_uint %local %n
                                       OpReturnValue %n)";
constexpr std::string_view kClamp = R"(
    access_chain_clamping_info { access_chain_id: %part
                                 compare_and_select_ids { first: %fits second: %clamped } })";

std::string With(std::string_view text, std::string_view from, std::string_view to) {
  return absl::StrReplaceAll(Tidy(text), {{from, to}});
}

TEST(AddFunction, AddsDeadCodeAsItIs) {
  Fixture shader = Shader();
  EXPECT_TRUE(shader.IsCertain(Dead(kChain)));
  shader.Apply(Dead(kChain));
  EXPECT_THAT(shader.Text(), testing::EndsWith(Tidy(R"(%f = OpFunction %uint None %fn_f
                                             %n = OpFunctionParameter %uint
                                             %p = OpFunctionParameter %ptr_uint
                                             %start = OpLabel
                                             %local = OpVariable %ptr_v2uint Function %pair
                                             %part = OpAccessChain %ptr_uint %local %n
                                             OpReturnValue %n
                                             OpFunctionEnd)")));
  EXPECT_TRUE(shader.facts().IsDead(shader.block("%start")));
  EXPECT_FALSE(shader.facts().IsLivesafe(shader["%f"].function()));
}

TEST(AddFunction, DoesNotVouchForAMissingParameterThatTheValidatorOverlooks) {
  EXPECT_THAT(Shader().Check(
                  With(Dead("OpReturnValue %n"), Spell("%p = OpFunctionParameter %ptr_uint"), "")),
              IsUnproven("fewer parameters"));
}

TEST(AddFunction, LimitsALoopWithACounterThatStaysRelevant) {
  Fixture shader = Shader();
  EXPECT_TRUE(shader.IsCertain(Live(kLoop, kLimiter)));
  shader.Apply(Live(kLoop, kLimiter));
  EXPECT_THAT(shader.Text(), HasSubstr("%counter = OpVariable %ptr_uint Function %uint_0"));
  EXPECT_THAT(shader.Text(), HasSubstr(Tidy(R"(%last = OpLabel
                                               %count = OpLoad %uint %counter
                                               %next = OpIAdd %uint %count %uint_1
                                               OpStore %counter %next
                                               %done = OpUGreaterThanEqual %bool %count %uint_2
                                               OpBranchConditional %done %after %header
                                               %after = OpLabel
                                               %result = OpPhi %uint %n %header %uint_0 %last)")));
  EXPECT_TRUE(shader.facts().IsLivesafe(shader["%f"].function()));
  EXPECT_FALSE(shader.facts().IsDead(shader.block("%start")));
  EXPECT_TRUE(shader.facts().HasIrrelevantPointee(shader["%p"]));
  EXPECT_FALSE(shader.facts().HasIrrelevantPointee(shader["%counter"]));
}

TEST(AddFunction, JoinsTheLimitToTheConditionOfABackEdge) {
  constexpr std::string_view kOneBlock = R"(OpBranch %header
                                            %header = OpLabel
                                            OpLoopMerge %after %header 0
                                            OpBranchConditional %true %header %after
                                            %after = OpLabel
                                            OpReturnValue %n)";
  EXPECT_THAT(Shader().Apply(Live(kOneBlock, kLimiter)),
              HasSubstr(Tidy(R"(+ %done = OpULessThan %bool %count %uint_2
                                + %both = OpLogicalAnd %bool %true %done
                                + OpLoopMerge %after %header None
                                + OpBranchConditional %both %header %after)")));
  EXPECT_THAT(Shader().Apply(Live(With(kOneBlock, "%header %after", "%after %header"), kLimiter)),
              HasSubstr(Tidy(R"(+ %done = OpUGreaterThanEqual %bool %count %uint_2
                                + %both = OpLogicalOr %bool %true %done)")));
}

TEST(AddFunction, NeedsAllThatALimiterIsMadeOf) {
  Fixture shader = Shader();
  const auto check = [&](std::string_view from, std::string_view to) {
    return shader.Check(Live(kLoop, With(kLimiter, from, to)));
  };
  EXPECT_THAT(check("id: %header", "id: %last"), IsInapplicable("no limiter"));
  EXPECT_THAT(check("load_id: %count", ""), IsInapplicable("lacks a fresh id"));
  EXPECT_THAT(check("phi_id: %uint_0", ""), IsInapplicable("has no value"));
  EXPECT_THAT(check("%uint_2", "%half"), IsInapplicable("the loop limit is not"));
  EXPECT_THAT(check("%uint_2", "%uint_999"), IsUnproven("too high"));
  EXPECT_THAT(
      shader.Check(Live(With(kLoop, "%last = OpLabel", "%last = OpLabel\nOpStore %counter %uint_0"),
                        kLimiter)),
      IsInapplicable("an operand is missing"));
}

TEST(AddFunction, SeesALoopThatOnlyALimiterLeadsTo) {
  const std::string second_loop =
      With(kLoop, "%result = OpPhi %uint %n %header\nOpReturnValue %result",
           R"(OpLoopMerge %end %after 0
                                          OpBranch %after
                                          %end = OpLabel
                                          OpReturnValue %n)");
  const std::string endless =
      With(second_loop, "OpBranchConditional %more %last %after", "OpBranch %last");
  EXPECT_THAT(Shader().Check(Live(endless, kLimiter)), IsUnproven("a loop that has none"));
}

TEST(AddFunction, ClampsIndices) {
  EXPECT_THAT(Shader().Apply(Live(kChain, kClamp)),
              HasSubstr(Tidy(R"(+ %fits = OpULessThanEqual %bool %n %uint_1
                                + %clamped = OpSelect %uint %fits %n %uint_1
                                + %part = OpAccessChain %ptr_uint %local %clamped)")));
  EXPECT_THAT(Shader().Check(Live(kChain)), IsInapplicable("too few fresh ids"));
  EXPECT_THAT(Shader().Check(Live(With(kChain, "%local %n", "%local %uint_1"))), IsApplicable());
}

TEST(AddFunction, NeverTrustsAnIrrelevantBound) {
  Fixture shader = Shader();
  shader.GivenIrrelevant("%uint_1");
  EXPECT_THAT(shader.Check(Live(kChain, kClamp)), IsUnproven("an operand is irrelevant"));
  EXPECT_THAT(shader.Apply(Live(kChain, absl::StrCat(kClamp, " relevant_constants: true"))),
              HasSubstr("%fits %n %other_1"));
}

TEST(AddFunction, ReturnsInPlaceOfAnExit) {
  EXPECT_THAT(Shader().Apply(Live("OpKill", "kill_unreachable_return_value_id: %uint_2")),
              HasSubstr("+ OpReturnValue %uint_2"));
  EXPECT_THAT(Shader().Check(Live("OpUnreachable")), IsInapplicable("no value to return"));
}

TEST(AddFunction, LivesafeCodeComputesNothingUndefined) {
  Fixture shader = Shader();
  for (const char* partial : {
           "%r = OpUDiv %uint %n %n",
           "%r = OpUMod %uint %n %uint_0",
           "%odd = OpBitwiseOr %uint %n %uint_1\n %r = OpSDiv %uint %n %odd",
           "%r = OpSRem %uint %n %uint_2",
           "%r = OpShiftLeftLogical %uint %n %n",
           "%r = OpBitFieldUExtract %uint %n %uint_31 %uint_2",
           "%r = OpVectorExtractDynamic %uint %pair %uint_2",
           "%real = OpConvertSToF %float %n\n %r = OpConvertFToU %uint %real",
           "%real = OpConvertSToF %float %n\n %r = OpExtInst %float %glsl 31 %real",
           "%r = OpDPdx %float %half",
           "%r = OpVariable %ptr_uint 7",
       }) {
    EXPECT_TRUE(shader.IsCertain(Dead(Returning(partial)))) << partial;
    EXPECT_THAT(shader.Check(Live(Returning(partial))), IsUnproven("may be undefined")) << partial;
  }
  for (const char* total : {
           "%odd = OpBitwiseOr %uint %n %uint_1\n %r = OpUDiv %uint %n %odd",
           "%low = OpBitwiseAnd %uint %n %uint_31\n %r = OpShiftLeftLogical %uint %n %low",
           "%r = OpFDiv %float %half %half",
           "%r = OpConvertFToU %uint %half",
           "%r = OpExtInst %float %glsl 31 %half",
           "%r = OpExtInst %float %glsl 4 %half",
       }) {
    EXPECT_TRUE(shader.IsCertain(Live(Returning(total)))) << total;
  }
  EXPECT_THAT(shader.Check(Live("OpReturnValue %undef")),
              IsUnproven("an operand may be undefined"));
}

TEST(AddFunction, LivesafeCodeTouchesOnlyIrrelevantMemory) {
  Fixture shader = Shader();
  const std::string store = Live(Returning("OpStore %global %n"));
  EXPECT_THAT(shader.Check(store), IsUnproven("not known to be irrelevant"));
  EXPECT_TRUE(shader.GivenIrrelevantPointee("%global").IsCertain(store));
  EXPECT_THAT(
      shader.GivenIrrelevantPointee("%unset").Check(Live(Returning("%r = OpLoad %uint %unset"))),
      IsUnproven("contents may be undefined"));
  EXPECT_THAT(shader.Check(Live(Returning("%r = OpAccessChain %buffer_uint %buffer %uint_0"))),
              IsUnproven("cannot be shown to be livesafe"));
}

TEST(AddFunction, LivesafeCodeCallsOnlyLivesafeCode) {
  Fixture shader = Shader();
  const std::string call =
      Returning("%local = OpVariable %ptr_uint 7 %uint_0\n %r = OpFunctionCall %void %g %p %local");
  EXPECT_THAT(shader.Check(Live(call)), IsUnproven("not known to be livesafe"));
  shader.Given("function_is_livesafe_fact { function_id: %g }");
  EXPECT_TRUE(shader.IsCertain(Live(call)));
  EXPECT_THAT(shader.Check(Live(With(call, "%p %local", "%p %p"))), IsUnproven("alias"));
}

TEST(AddFunction, NeedsOneWholeFunction) {
  Fixture shader = Shader();
  EXPECT_THAT(shader.Check("add_function {}"), IsInapplicable("not one function"));
  EXPECT_THAT(shader.Check(Dead("")), IsInapplicable("not one function"));
  EXPECT_THAT(shader.Check(Dead(Returning("OpNoSuchThing"))), IsInapplicable("opcode is unknown"));
  EXPECT_THAT(shader.Check(Dead(Returning("%x = OpNot %uint %n"))), IsInapplicable("in use"));
  EXPECT_THAT(shader.Check(Dead(Returning("%r = OpNot %x %n"))), IsInapplicable("result type"));
  EXPECT_THAT(shader.Check(Dead(Returning("%r = OpFunctionCall %uint %f %n %p"))),
              IsInapplicable("calls itself"));
}

TEST(AddFunction, IsNeverCertainOfInvalidCode) {
  Fixture shader = Shader();
  const auto expect_refused = [&](const std::string& body, std::string_view reason) {
    EXPECT_FALSE(shader.IsCertain(Dead(body))) << body;
    EXPECT_THAT(shader.Check(Dead(body)), IsInapplicable(reason)) << body;
  };
  expect_refused("OpReturn", "an instruction");
  expect_refused(Returning("%r = OpIAdd %uint %n %half"), "an instruction");
  expect_refused(Returning("%r = OpDPdxFine %float %half"), "an instruction");
  expect_refused(Returning("%r = OpCompositeExtract %uint %pair 2"), "an instruction");
  expect_refused(With(kLoop, "%n %header", "%n %last"), "an instruction");
  expect_refused(With(kLoop, "OpLoopMerge %after %last 0", ""), "control flow");
  expect_refused(With(kLoop, "%last = OpLabel\nOpBranch %header", "%last = OpLabel\nOpKill"),
                 "control flow");
  expect_refused(
      Returning("OpBranchConditional %true %a %b\n %a = OpLabel\n OpKill\n %b = OpLabel"),
      "control flow");
  expect_refused("OpReturnValue %x", "not available");
  expect_refused(Returning("%a = OpNot %uint %b\n %b = OpNot %uint %n"), "not available");
}

TEST(AddFunction, KnowsWhichCasesMayFallThrough) {
  constexpr std::string_view kSwitch = R"(OpSelectionMerge %after 0
                                          OpSwitch %n %after 1 %one 2 %two
                                          %one = OpLabel
                                          OpBranch %two
                                          %two = OpLabel
                                          OpBranch %after
                                          %after = OpLabel
                                          OpReturnValue %n)";
  EXPECT_TRUE(Shader().IsCertain(Dead(kSwitch)));
  const std::string backwards = Dead(With(kSwitch, "1 %one 2 %two", "2 %two 1 %one"));
  EXPECT_THAT(Shader().Check(backwards), IsInapplicable("control flow"));
}

TEST(AddFunction, LeavesWhatItDoesNotKnowToTheValidator) {
  Fixture shader = Shader();
  const std::string step = Dead(Returning("%r = OpAccessChain %buffer_uint %buffer %uint_0"));
  EXPECT_FALSE(shader.IsCertain(step));
  EXPECT_THAT(shader.Apply(step), HasSubstr("+ %r = OpAccessChain %buffer_uint %buffer %uint_0"));
}

}  // namespace
}  // namespace morph
