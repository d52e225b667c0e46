#include "campaign/oracles/oracles.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/oracles/baseline.h"
#include "campaign/targets/fake_stage.h"
#include "core/ir/assembly.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace morph::campaign {
namespace {

using testing::HasSubstr;
using Reach = Judgement::Reach;

std::string Source(std::string_view body) {
  return absl::StrCat(
      "layout(binding = 0) buffer B { uint x, zero, y; float f; uint v[]; };\n"
      "layout(constant_id = 0) const uint kBias = 3;\nvoid main() {",
      body, "}");
}

// A driver, and a compiler, that take every module for this one.
Behaviour As(const Words& words) {
  return [words](const StageInput& input) {
    StageOutput output = {.module = words};
    for (const TestCase& one : input.inputs)
      output.outcomes.push_back(Interpreter().Run(WithModule(one, words)));
    return output;
  };
}

StageOutput Correctly(const StageInput& input) {
  return As({input.words.begin(), input.words.end()})(input);
}

StageOutput CrashWhenRunning(const StageInput& input) {
  return std::get<Dispatch>(input.inputs[0].work).workgroups[0] == 0
             ? StageOutput{.outcomes = {Outcome()}}
             : Crash();
}

class Oracles : public testing::Test {
 protected:
  static TestCase Case(std::string_view body, uint32_t x = 7) {
    return ComputeCase(Source(body), BytesOf<uint32_t>({x, 0, 0, 0x3F800000, 0, 0, 0, 0}));
  }
  void Start(std::string_view body) { test_ = TestOf(Case(body), {}, /*max_steps=*/10'000); }
  void StartTwoWorkgroups(std::string_view body) {
    TestCase two_workgroups = Case(body);
    std::get<Dispatch>(two_workgroups.work).workgroups[0] = 2;
    test_ = TestOf(two_workgroups, {}, /*max_steps=*/10'000);
  }
  void Miscompile(std::string_view body) { behaviour_ = As(ComputeModule(Source(body))); }

  std::string VerdictOn(const Words& words) {
    campaign::Test variant = test_;
    variant.words = words;
    Target target = FakeTarget(product_, behaviour_);
    judgement_ = Judge(variant, target, {}).value();
    if (judgement_.symptoms.empty()) return "";
    const Symptom& symptom = judgement_.symptoms[0];
    return proto::Standing_Name(symptom.standing) + " " + proto::Failure_Name(symptom.verdict);
  }
  std::string VerdictOn(std::string_view body) { return VerdictOn(ComputeModule(Source(body))); }
  Baseline BaselineOf(const Behaviour& behaviour) {
    Target target = FakeTarget(Product::kModule, behaviour);
    return JudgeBaseline(test_, target, {.limits = {absl::Seconds(10)}}).value();
  }

  Product product_ = Product::kModule;
  Behaviour behaviour_ = Correctly;
  campaign::Test test_;
  Judgement judgement_;
};

TEST_F(Oracles, BlameAWrongResultOnlyIfTheVariantIsRight) {
  for (Product product : {Product::kOutcomes, Product::kModule}) {
    product_ = product;
    behaviour_ = Correctly;
    Start("y = x + x;");
    EXPECT_EQ(VerdictOn("y = 2 * x;"), "");
    EXPECT_EQ(judgement_.reach, Reach::kJudged);
    EXPECT_EQ(VerdictOn("y = 3 * x;"), "OUR_FAULT WRONG_RESULT");
    Miscompile("y = x;");
    EXPECT_EQ(VerdictOn("y = 2 * x;"), "CONFIRMED WRONG_RESULT");
    EXPECT_EQ(VerdictOn("y = 2 * x + 0 * (x / zero);"), "OUR_FAULT WRONG_RESULT");
    EXPECT_EQ(VerdictOn("while (zero == 0) y = 2 * x;"), "UNCONFIRMED WRONG_RESULT");
  }
}

TEST_F(Oracles, StillExpectAWordOfWhichSomeBytesAreRight) {
  for (Product product : {Product::kOutcomes, Product::kModule}) {
    product_ = product;
    Start("y = x; f = sin(f);");
    Miscompile("y = x + 1; f = sin(f);");
    EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
    EXPECT_THAT(judgement_.expected.outputs.at(0).certainty, testing::Each(Certainty::kCertain));
  }
}

TEST_F(Oracles, JudgeAMutantByItsOwnResult) {
  Start("y = x;");
  test_.is_mutant = true;
  EXPECT_EQ(VerdictOn("y = 3 * x;"), "");
  Miscompile("y = x;");
  EXPECT_EQ(VerdictOn("y = 3 * x;"), "CONFIRMED WRONG_RESULT");
  Miscompile("y = v[1000 * x];");
  EXPECT_EQ(VerdictOn("y = 3 * x;"), "CONFIRMED WRONG_RESULT");
}

TEST_F(Oracles, DoNotConfirmARaceInWhatIsMadeOfAMutantOrOfEqualWrites) {
  StartTwoWorkgroups("v[gl_WorkGroupID.x] = 3;");
  Miscompile("y = gl_WorkGroupID.x;");
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
  test_.is_mutant = true;
  EXPECT_EQ(VerdictOn(test_.words), "UNCONFIRMED WRONG_RESULT");

  // A compiler may assume that no other invocation writes y.
  StartTwoWorkgroups("y = x == 7 ? 3 : 4;");
  Miscompile("y = 4; if (x == 7) y = 3;");
  EXPECT_EQ(VerdictOn(test_.words), "UNCONFIRMED WRONG_RESULT");
  Miscompile("y = 4;");
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
}

TEST_F(Oracles, CallAMutantsRaceOurFaultUnlessTheOriginalHadEqualWrites) {
  const auto verdict_from = [&](std::string_view original) {
    StartTwoWorkgroups(original);
    test_.is_mutant = true;
    return VerdictOn("y = gl_WorkGroupID.x;");
  };
  EXPECT_EQ(verdict_from("y = 3;"), "UNCONFIRMED WRONG_RESULT");
  EXPECT_EQ(verdict_from("if (gl_WorkGroupID.x == 0) y = 3;"), "OUR_FAULT WRONG_RESULT");
}

TEST_F(Oracles, BlameADriverThatOnlyCompilesEvenIfTheModuleIsUndefined) {
  product_ = Product::kPipelines;
  Start("y = x / zero;");
  behaviour_ = [](const StageInput& input) {
    return StageOutput{.outcomes = std::vector<Outcome>(input.inputs.size())};
  };
  EXPECT_EQ(VerdictOn(test_.words), "");
  EXPECT_EQ(judgement_.reach, Reach::kCompiled);
  EXPECT_EQ(judgement_.shortfall, "the driver only compiles");
  behaviour_ = [](const StageInput&) { return Crash(); };
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED CRASH");
  EXPECT_EQ(judgement_.symptoms[0].input, 0);
}

TEST_F(Oracles, GiveADriverAModuleThatHasNoInputs) {
  product_ = Product::kOutcomes;
  test_ = TestOf(ComputeModule(Source("y = x;")), {});
  behaviour_ = [](const StageInput&) { return StageOutput{.only_compiled = true}; };
  EXPECT_EQ(VerdictOn(test_.words), "");
  EXPECT_EQ(judgement_.reach, Reach::kCompiled);
  behaviour_ = [](const StageInput&) {
    StageOutput output = Crash();
    output.only_compiled = true;
    return output;
  };
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED CRASH");
  EXPECT_EQ(judgement_.symptoms[0].input, std::nullopt);
}

TEST_F(Oracles, ExcuseWhatIsFragile) {
  product_ = Product::kOutcomes;
  Start("y = sin(f) > 0.84147098 ? 1 : 2;");
  for (const char* body : {"y = 1;", "y = 2;"}) {
    Miscompile(body);
    EXPECT_EQ(VerdictOn(test_.words), "");
  }
}

TEST_F(Oracles, DoNotCountAsJudgedATestWithNothingCertain) {
  Start("y = sin(f) > 0.84147098 ? 1 : 2;");
  EXPECT_EQ(VerdictOn(test_.words), "");
  EXPECT_EQ(judgement_.reach, Reach::kCompared);
  EXPECT_THAT(judgement_.shortfall, HasSubstr("nothing that it changes is certain: "));
  Start("if (x > 100) y = 1;");
  EXPECT_EQ(VerdictOn(test_.words), "");
  EXPECT_EQ(judgement_.reach, Reach::kCompared);
  EXPECT_EQ(judgement_.shortfall, "it changes no output on its inputs");
}

TEST_F(Oracles, DoNotConfirmWhatLiesBehindAFragileBranch) {
  constexpr char kBody[] = "if (sin(f) > 0.84147098) y = 1; else y = 2;";
  Start(kBody);
  Miscompile("y = x / zero;");
  EXPECT_EQ(VerdictOn(kBody), "UNCONFIRMED WRONG_RESULT");
  product_ = Product::kOutcomes;
  behaviour_ = CrashWhenRunning;
  EXPECT_EQ(VerdictOn(kBody), "UNCONFIRMED CRASH");
}

TEST_F(Oracles, DoNotConfirmPoisonFromAnOperandAtTheEdgeOfItsDomain) {
  constexpr char kBody[] = "y = floatBitsToUint(sqrt(sin(f) - 0.84147098)) * zero; v[0] = x;";
  Start(kBody);
  Miscompile("y = floatBitsToUint(sqrt(-f)) * zero; v[0] = x;");
  EXPECT_EQ(VerdictOn(kBody), "UNCONFIRMED WRONG_RESULT");
  Miscompile("y = floatBitsToUint(sqrt(-f)) * zero; v[0] = 1;");
  EXPECT_EQ(VerdictOn(kBody), "CONFIRMED WRONG_RESULT");
  EXPECT_EQ(judgement_.symptoms.size(), 1);
  Start("y = 0; v[0] = 1;");
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
}

TEST_F(Oracles, SetApartAnExactValueThatTheOutputLeavesToARounding) {
  Start("y = (x + 2147483640) / 16;");
  Miscompile("y = uint(floor(float(x + 2147483640) / 16));");
  EXPECT_EQ(VerdictOn(test_.words), "UNCONFIRMED WRONG_RESULT");
  Start("y = x / 7;");
  Miscompile("y = uint(floor(float(x) / 7));");
  EXPECT_EQ(VerdictOn(test_.words), "");
}

TEST_F(Oracles, DoNotConfirmALoopThatGoesOnAfterOpKill) {
  const auto loop_with = [](std::string_view statement) {
    return FragmentModule(absl::StrCat(R"(
        #extension GL_EXT_demote_to_helper_invocation : require
        #extension GL_EXT_terminate_invocation : require
        layout(location = 0) out vec4 color;
        void main() { color = vec4(1); if (gl_FragCoord.x < 2) for (;;) )",
                                       statement, "; }"));
  };
  for (const auto& [statement, standing] :
       {std::pair{"discard", "UNCONFIRMED"}, {"terminateInvocation", "CONFIRMED"}}) {
    test_ =
        TestOf(GenerateTestCase(loop_with(statement), {}, 0).value(), {}, /*max_steps=*/100'000);
    product_ = Product::kModule;
    behaviour_ = As(loop_with("demote"));
    EXPECT_EQ(VerdictOn(test_.words), absl::StrCat(standing, " WRONG_RESULT"));
    product_ = Product::kOutcomes;
    behaviour_ = [](const StageInput& input) {
      const bool is_idle = std::get<Draw>(input.inputs[0].work).vertex_count == 0;
      return is_idle ? StageOutput{.outcomes = {Outcome()}} : StageOutput{.failure = proto::HANG};
    };
    EXPECT_EQ(VerdictOn(test_.words), absl::StrCat(standing, " HANG"));
  }
}

TEST_F(Oracles, LeaveAtItsDefaultAConstantThatTheTargetFroze) {
  TestCase test_case = Case("y = kBias;");
  test_case.shaders[0].specialization[0] = BytesOf<uint32_t>({4});
  test_ = TestOf(test_case, {});
  const auto frozen_at = [](int value) {
    return As(ComputeModule(absl::StrCat(
        "layout(binding = 0) buffer B { uint x, zero, y; }; void main() { y = ", value, "; }")));
  };
  behaviour_ = frozen_at(3);
  EXPECT_EQ(VerdictOn(test_.words), "");
  EXPECT_EQ(judgement_.reach, Reach::kJudged);
  behaviour_ = frozen_at(5);
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
}

TEST_F(Oracles, GiveASymptomForEachWrongOutput) {
  Start("y = x; v[0] = x; v[1] = x; v[2] = x;");
  Miscompile("y = 1; v[0] = 1; v[1] = x; v[2] = 1;");
  VerdictOn(test_.words);
  EXPECT_EQ(judgement_.symptoms.size(), 3);

  // The same output of four invocations is one.
  TestCase test_case = Case("v[gl_WorkGroupID.x] = x;");
  test_case.work = Dispatch{{4, 1, 1}};
  test_ = TestOf(test_case, {});
  Miscompile("v[gl_WorkGroupID.x] = 1;");
  VerdictOn(test_.words);
  EXPECT_EQ(judgement_.symptoms.size(), 1);
}

TEST_F(Oracles, JudgeEveryInput) {
  Start("if (x == 1) y = 5;");
  test_.expectation = std::make_shared<Expectation>(
      std::vector{Case("if (x == 1) y = 5;"), Case("if (x == 1) y = 5;", 1)});
  Miscompile("if (x == 1) y = 6;");
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED WRONG_RESULT");
  EXPECT_EQ(judgement_.symptoms.at(0).input, 1);
}

TEST_F(Oracles, LookPastAnInputOnWhichNothingIsConfirmed) {
  // Only where x is 7 is the result left to a rounding, or behind a fragile branch.
  for (const auto& [right, wrong] :
       {std::pair{"y = (x + 2147483640) / 16;", "y = uint(floor(float(x + 2147483640) / 16));"},
        {"y = 1; if (x == 7 && sin(f) > 0.84147098) y = 2;", "y = x / zero;"}}) {
    const std::string body = absl::StrCat("if (x == 1) y = 5; else {", right, "}");
    test_ = TestOf(Case(body), {});
    test_.expectation = std::make_shared<Expectation>(std::vector{Case(body), Case(body, 1)});
    for (const auto& [value, standing] :
         {std::pair{5, proto::UNCONFIRMED}, {6, proto::CONFIRMED}}) {
      Miscompile(absl::StrCat("if (x == 1) y = ", value, "; else {", wrong, "}"));
      for (const bool judges_every_input : {false, true}) {
        Target target = FakeTarget(product_, behaviour_);
        const Judgement judgement =
            Judge(test_, target, {.judges_every_input = judges_every_input}).value();
        ASSERT_FALSE(judgement.symptoms.empty()) << wrong;
        EXPECT_EQ(judgement.symptoms.back().standing, standing) << wrong;
        EXPECT_EQ(judgement.symptoms.back().input, value - 5) << wrong;
      }
    }
  }
}

TEST_F(Oracles, BlameACrashInRunningOnlyIfTheVariantIsDefined) {
  product_ = Product::kOutcomes;
  behaviour_ = CrashWhenRunning;
  Start("y = x;");
  EXPECT_EQ(VerdictOn("y = x + zero;"), "CONFIRMED CRASH");
  EXPECT_EQ(VerdictOn("y = x + 0 * (x / zero);"), "OUR_FAULT WRONG_RESULT");
  EXPECT_EQ(VerdictOn("while (zero == 0) y = x;"), "UNCONFIRMED CRASH");
}

TEST_F(Oracles, OnlyCompileAModuleWithUndefinedBehaviourAndSaySo) {
  product_ = Product::kOutcomes;
  behaviour_ = CrashWhenRunning;
  Start("y = x / zero;");
  EXPECT_EQ(VerdictOn("y = (x + zero) / zero;"), "");
  EXPECT_EQ(judgement_.reach, Reach::kCompiled);
  EXPECT_THAT(judgement_.shortfall, HasSubstr("undefined behaviour"));
}

TEST_F(Oracles, NeverBlameATargetForAnInvalidVariant) {
  Start("y = x;");
  Words words = test_.words;
  words.pop_back();
  EXPECT_EQ(VerdictOn(words), "OUR_FAULT INVALID_OUTPUT");
}

TEST_F(Oracles, GiveOneCauseWhereverTheOutputIsCut) {
  Start("y = x; if (x > 2) y = x * x;");
  for (size_t size = 6; size < test_.words.size(); size += 7) {
    behaviour_ = As({test_.words.begin(), test_.words.begin() + static_cast<ptrdiff_t>(size)});
    EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED INVALID_OUTPUT");
    EXPECT_EQ(judgement_.symptoms.at(0).cause, kNoModule);
  }
}

TEST_F(Oracles, ReportAValidOutputThatCannotRun) {
  const auto module = [](std::string_view constituents) {
    return Assemble(absl::StrCat(R"(; Version: 1.3
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %n SpecId 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %n = OpSpecConstant %uint 2
        %array = OpTypeArray %uint %n
        %main = OpFunction %void None %function
        %entry = OpLabel
        %new = OpCompositeConstruct %array )",
                                 constituents, R"(
        OpReturn
        OpFunctionEnd)"))
        .value();
  };
  test_ = TestOf(WithModule(Case(""), module("%n %n")), {});
  behaviour_ = As(module("%n"));
  EXPECT_EQ(VerdictOn(test_.words), "CONFIRMED INVALID_OUTPUT");

  // A compiler may be meant to move a binding.
  Start("y = x;");
  behaviour_ =
      As(ComputeModule("layout(binding = 5) buffer B { uint x; }; void main() { x = 1; }"));
  EXPECT_EQ(VerdictOn(test_.words), "UNCONFIRMED INVALID_OUTPUT");
}

TEST_F(Oracles, BlameTheStageThatWentWrongOrAllThatMayHave) {
  Start("y = x;");
  const auto blamed = [&](const Behaviour& first, const Behaviour& second) {
    Target target(std::make_unique<FakeStage>(Product::kModule, first, "a"), {});
    target.Append(std::make_unique<FakeStage>(Product::kModule, second, "b"));
    return Judge(test_, target, {})->symptoms.at(0).stage;
  };
  const Behaviour crash = [](const StageInput&) { return Crash(); };
  EXPECT_EQ(blamed(Copy, crash), "b");
  EXPECT_EQ(blamed(As({test_.words.begin(), test_.words.end() - 1}), crash), "a");
  EXPECT_EQ(blamed(As(ComputeModule(Source("y = 1;"))), Copy), "a");
  EXPECT_EQ(blamed(Copy, As(ComputeModule(Source("y = 1;")))), "b");
}

TEST_F(Oracles, BlameBothSidesOfATextButNeverAHelperAlone) {
  Start("y = x;");
  const Behaviour translate = [](const StageInput&) { return StageOutput{.text = {{"glsl", ""}}}; };
  const Behaviour wrong = As(ComputeModule(Source("y = 1;")));
  const Behaviour refuse = [](const StageInput&) {
    return StageOutput{.failure = proto::REJECTION};
  };
  const auto blamed = [&](Product product, const Behaviour& second, bool is_helper) {
    Target target(
        std::make_unique<FakeStage>(product, product == Product::kText ? translate : Copy, "a"),
        {});
    target.Append(std::make_unique<FakeStage>(Product::kModule, second, "b"));
    target.stages()[1]->is_helper = is_helper;
    const Symptom symptom = Judge(test_, target, {})->symptoms.at(0);
    return proto::Standing_Name(symptom.standing) + ": " + target.DescribeStages(symptom.stage);
  };
  EXPECT_EQ(blamed(Product::kText, wrong, false), "CONFIRMED: a or b");
  EXPECT_EQ(blamed(Product::kText, refuse, false), "CONFIRMED: a or b");
  EXPECT_EQ(blamed(Product::kText, wrong, true), "CONFIRMED: a, or its helper b");
  EXPECT_EQ(blamed(Product::kText, refuse, true), "HELPER_FAILS: the helper b");
  EXPECT_EQ(blamed(Product::kModule, wrong, true), "HELPER_FAILS: the helper b");
}

TEST_F(Oracles, LetATextBranchOnlyOnWhatTheTestLeavesUndefined) {
  const Behaviour translate = [](const StageInput&) { return StageOutput{.text = {{"glsl", ""}}}; };
  Miscompile("y = x; if (log2(float(zero)) < 1) y = x;");
  const auto is_blamed = [&](Product product) {
    Target target = FakeTarget(product, product == Product::kText ? translate : Copy);
    target.Append(std::make_unique<FakeStage>(Product::kModule, behaviour_, "b"));
    return !Judge(test_, target, {})->symptoms.empty();
  };
  Start("y = x; bool unused = log2(float(zero)) < 1;");
  EXPECT_FALSE(is_blamed(Product::kText));
  EXPECT_TRUE(is_blamed(Product::kModule));
  Start("y = x;");
  EXPECT_TRUE(is_blamed(Product::kText));
}

TEST_F(Oracles, DoNotBlameADriverThatCrashesOnWhatAnEarlierStageMadeWrong) {
  Start("y = x;");
  Target target(std::make_unique<FakeStage>(Product::kModule,
                                            As(ComputeModule(Source("y = x / zero;"))), "a"),
                {});
  target.Append(std::make_unique<FakeStage>(Product::kOutcomes, CrashWhenRunning, "b"));
  const Symptom symptom = Judge(test_, target, {})->symptoms.at(0);
  EXPECT_EQ(symptom.stage, "a");
  EXPECT_EQ(symptom.verdict, proto::WRONG_RESULT);
}

TEST_F(Oracles, KeepAnOriginalThatFailsOnceOrIsSlow) {
  Start("y = x;");
  int calls = 0;
  const Baseline flaky =
      BaselineOf([&](const StageInput& input) { return ++calls == 1 ? Crash() : Copy(input); });
  EXPECT_TRUE(flaky.takes_variants);
  EXPECT_EQ(flaky.symptoms.size(), 1);

  const Baseline slow = BaselineOf([](const StageInput& input) {
    return input.limits.time < absl::Seconds(11) ? StageOutput{.failure = proto::HANG}
                                                 : Copy(input);
  });
  EXPECT_TRUE(slow.takes_variants);
  EXPECT_TRUE(slow.symptoms.empty());
  EXPECT_EQ(slow.options.limits.time, absl::Seconds(30));
  EXPECT_FALSE(BaselineOf([](const StageInput&) { return Crash(); }).takes_variants);
}

TEST_F(Oracles, StillJudgeTheOutputsThatAMiscompiledOriginalGetsRight) {
  Start("y = x; v[0] = x;");
  Miscompile("y = 1; v[0] = x;");
  const Baseline baseline = BaselineOf(behaviour_);
  EXPECT_EQ(StandingOnOriginal(baseline.symptoms.at(0)), proto::CONFIRMED);
  VerdictOn(test_.words);
  DropInherited(baseline.symptoms, judgement_);
  EXPECT_TRUE(judgement_.symptoms.empty());
  EXPECT_EQ(judgement_.reach, Reach::kRun);
  Miscompile("y = 1; v[0] = 1;");
  VerdictOn(test_.words);
  DropInherited(baseline.symptoms, judgement_);
  EXPECT_EQ(judgement_.symptoms.size(), 1);
}

}  // namespace
}  // namespace morph::campaign
