#include "campaign/reduction/reduction.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "campaign/reduction/operations.h"
#include "campaign/sources/originals.h"
#include "campaign/sources/variants.h"
#include "campaign/targets/fake_stage.h"
#include "core/ir/decorations.h"
#include "core/profile/checker.h"
#include "execution/inputs/generator.h"
#include "execution/interpreter/interpreter.h"
#include "execution/test_shaders.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "reducer/reducer.h"

namespace morph::campaign {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

bool Has(const StageInput& input, Op opcode) {
  for (size_t i = 5; i < input.words.size(); i += input.words[i] >> 16) {
    if (static_cast<Op>(input.words[i] & 0xFFFF) == opcode) return true;
  }
  return false;
}

Words Replacing(Op from, Op to, Words words) {
  for (size_t i = 5; i < words.size(); i += words[i] >> 16) {
    if (static_cast<Op>(words[i] & 0xFFFF) == from)
      words[i] += static_cast<int>(to) - static_cast<int>(from);
  }
  return words;
}

class Reducing : public testing::Test {
 protected:
  void Start(std::string_view body, std::string_view name = "helper") {
    Start(ComputeCase(absl::StrCat("layout(binding = 0) buffer B { uint a, b, r, s; };\nuint ",
                                   name, "() { return a; }\nvoid main() {", body, "}"),
                      BytesOf<uint32_t>({35, 6, 0, 0})));
  }
  void Start(const TestCase& input) {
    originals_.clear();
    originals_.push_back(Original::Create("m", input.shaders[0].words, {}, {}, {input}).value());
    request_.test = originals_[0]->AsTest();
  }
  void Vary(const std::vector<std::string_view>& passes) {
    FuzzOptions options = {.max_steps = 40};
    for (std::string_view name : passes) options.passes.push_back(Pass::Named(name));
    request_.test = Variants(originals_, options).Make(1);
  }

  const std::vector<Reproducer>& Reduce(const Behaviour& behaviour,
                                        Product product = Product::kModule) {
    Target target(std::make_unique<FakeStage>(product, behaviour),
                  {FakeTarget(product, behaviour).profile().freedoms, limits_});
    request_.symptom = Judge(request_.test, target, request_.options)->symptoms.at(0);
    request_.signature = SignatureOf(request_.symptom);
    target.stop_on_device_loss = &is_lost_;
    reduction_ = ReduceSymptom(request_, target).value();
    return reduction_.reproducers;
  }
  std::vector<std::string> Operations() const {
    std::vector<std::string> all;
    all.reserve(reduction_.reproducers.size());
    for (const Reproducer& one : reduction_.reproducers)
      all.push_back(absl::StrJoin(one.operations, " "));
    return all;
  }

  std::vector<proto::Profile> limits_;
  Originals originals_;
  ReductionRequest request_ = {};
  Reduction reduction_ = {};
  std::atomic<bool> is_lost_ = false;
};

TEST_F(Reducing, KeepsAShaderDefinedThoughTheDriverCrashesInCompiling) {
  Start("r = a / b;");
  const auto driver = [](const StageInput& input) {
    if (Has(input, Op::OpUDiv)) return Crash();
    return StageOutput{.outcomes = {Interpreter().Run(WithModule(input.inputs[0], input.words))}};
  };
  const Reproducer& reproducer = Reduce(driver, Product::kOutcomes).at(0);
  EXPECT_TRUE(reproducer.is_reduced);
  EXPECT_TRUE(reproducer.reduced.test.expectation->On(0, {}).is_defined());
}

TEST_F(Reducing, DoesNotMakeInvocationsWriteToOnePlace) {
  TestCase input = ComputeCase(
      "layout(binding = 0) buffer B { uint a, b, r[2]; };\n"
      "void main() { r[gl_WorkGroupID.x] = a / b; }",
      BytesOf<uint32_t>({35, 8, 0, 0}));
  std::get<Dispatch>(input.work).workgroups[0] = 2;
  Start(input);
  // It goes wrong only with several workgroups.
  const auto driver = [](const StageInput& input) {
    Words words(input.words.begin(), input.words.end());
    if (std::get<Dispatch>(input.inputs[0].work).workgroups[0] > 1) {
      words = Replacing(Op::OpUDiv, Op::OpUMod, words);
    }
    return StageOutput{.outcomes = {Interpreter().Run(WithModule(input.inputs[0], words))}};
  };
  const Reproducer& reproducer = Reduce(driver, Product::kOutcomes).at(0);
  EXPECT_TRUE(reproducer.is_reduced);
  EXPECT_FALSE(reproducer.reduced.test.expectation->On(0, {}).outcome().has_equal_writes);
}

TEST_F(Reducing, DoesNotWaitTheWholeLimitForCandidatesThatHang) {
  Start("r = a / b + a * b;");
  request_.options.limits.time = absl::Hours(100);
  absl::Duration waited, last_limit;
  const Reproducer& reproducer = Reduce([&](const StageInput& input) {
                                   last_limit = input.limits.time;
                                   if (Has(input, Op::OpUDiv)) return Crash("in division");
                                   waited += input.limits.time;
                                   return StageOutput{.failure = proto::HANG};
                                 }).at(0);
  EXPECT_TRUE(reproducer.is_reduced);
  EXPECT_GT(waited, absl::ZeroDuration());
  EXPECT_LT(waited, absl::Hours(100));
  EXPECT_EQ(last_limit, absl::Hours(100));
}

TEST_F(Reducing, StopsWaitingForAHangsCandidatesInTheEnd) {
  Start("r = a / b + a * b;");
  Vary({"copy_objects"});
  Vary({"add_copy_memory", "copy_objects"});
  int hangs = 0;
  const auto hang_on_a_copy = [&](const StageInput& input) {
    if (!Has(input, Op::OpCopyObject)) return Copy(input);
    ++hangs;
    return StageOutput{.failure = proto::HANG};
  };
  EXPECT_TRUE(Reduce(hang_on_a_copy).at(0).is_reduced);
  const int hangs_to_reduce = std::exchange(hangs, 0);
  request_.most_waiting = absl::Milliseconds(1);
  const Reproducer reproducer = Reduce(hang_on_a_copy).at(0);
  EXPECT_FALSE(reproducer.is_reduced);
  EXPECT_EQ(reproducer.reduced.symptom.verdict, proto::HANG);
  EXPECT_LT(hangs, hangs_to_reduce);
}

TEST_F(Reducing, GivesEachWrongOutputsBugASmallDefinedModule) {
  Start("r = (helper() + 1) / b + 2; for (int i = 0; i < 2; ++i) s += a * b;");
  for (const Reproducer& reproducer : Reduce([](const StageInput& input) {
         return StageOutput{.module =
                                Replacing(Op::OpUDiv, Op::OpISub,
                                          Replacing(Op::OpIMul, Op::OpIAdd, Copy(input).module))};
       })) {
    const campaign::Test& reduced = reproducer.reduced.test;
    EXPECT_TRUE(reproducer.is_reduced);
    EXPECT_LE(InstructionCount(reduced.words), 30);
    EXPECT_EQ(reduced.expectation->On(0, {}).outcome().kind, Outcome::Kind::kFinished);
  }
  EXPECT_THAT(Operations(), ElementsAre("OpUDiv", "OpIMul"));
}

TEST_F(Reducing, KeepsAWrongResultWithinTheTargetsProfile) {
  // The input at location 0 has no part in the bug, but dropping it leaves a gap.
  const Words words = FragmentModule(R"(
      layout(location = 0) in float low;
      layout(location = 1) in float high;
      layout(location = 0) out vec4 colour;
      void main() { colour = vec4(high + 0.25, low, 0, 1); })");
  originals_.push_back(
      Original::Create("m", words, {}, {}, {GenerateTestCase(words, {}, 0).value()}).value());
  request_.test = originals_[0]->AsTest();
  proto::Profile no_gaps;
  no_gaps.add_refused_constructs("location_gaps");
  const auto has_gap_once_reduced = [&] {
    const Reproducer& reproducer =
        Reduce([](const StageInput& input) {
          const Words right = Copy(input).module;
          const Module module = Module::Parse(right).value();
          bool has_high = false;
          for (Inst inst : module.globals()) {
            has_high |= FindDecoration(inst, spv::Decoration::Location) == 1;
          }
          return StageOutput{.module = has_high ? Replacing(Op::OpFAdd, Op::OpFSub, right) : right};
        }).at(0);
    return ProfileChecker::Create({no_gaps})->CountOutside(
               Module::Parse(reproducer.reduced.test.words).value()) != 0;
  };
  EXPECT_TRUE(has_gap_once_reduced());
  limits_ = {no_gaps};
  EXPECT_FALSE(has_gap_once_reduced());
}

TEST(TellingOperations, HaveABarrierThatReductionLeft) {
  const Words words =
      ComputeModule("layout(binding = 0) buffer B { int a; }; void main() { barrier(); a = ~a; }");
  const auto needs_all = [](const Words&) { return absl::StatusOr<bool>(false); };
  EXPECT_THAT(TellingOperations(words, {}, needs_all).value(),
              ElementsAre("OpControlBarrier", "OpNot"));
}

TEST(TellingOperations, LeaveOutWhatOnlyCarriesAWrongValue) {
  const Words words = ComputeModule(
      "layout(binding = 0) buffer B { int a, b; }; void main() { b = int(a / b + a > 3); }");
  const auto needs_division = [](const Words& other) {
    return absl::StatusOr<bool>(Has({other}, Op::OpSDiv));
  };
  EXPECT_THAT(TellingOperations(words, {}, needs_division).value(), ElementsAre("OpSDiv"));
  const auto needs_all = [](const Words&) { return absl::StatusOr<bool>(false); };
  EXPECT_THAT(TellingOperations(words, {}, needs_all).value(), ElementsAre("OpIAdd", "OpSDiv"));
  EXPECT_THAT(TellingOperations(words, Replacing(Op::OpSDiv, Op::OpIMul, words), needs_all).value(),
              ElementsAre("OpSDiv"));
}

TEST_F(Reducing, DoesNotSlipToABugThatTheOriginHasToo) {
  Start("uint x = a; r = x / b; s = x * b;");
  const Behaviour behaviour = [](const StageInput& input) {
    const Words words = Replacing(Op::OpUDiv, Op::OpISub, Copy(input).module);
    return StageOutput{
        .module = Has(input, Op::OpCopyObject) ? Replacing(Op::OpIMul, Op::OpIAdd, words) : words};
  };
  Target target = FakeTarget(Product::kModule, behaviour);
  request_.symptoms_of_origin = Judge(request_.test, target, {})->symptoms;
  Vary({"copy_objects"});
  Reduce(behaviour);
  EXPECT_THAT(Operations(), ElementsAre("OpCopyObject OpIMul"));
}

TEST_F(Reducing, FindsTheSilentCrashThatAnotherHides) {
  Start("uint x = a; uint y = b; r = x + y;");
  Vary({"add_copy_memory", "copy_objects"});
  for (const Reproducer& reproducer : Reduce([](const StageInput& input) {
         return Has(input, Op::OpCopyMemory) || Has(input, Op::OpCopyObject) ? Crash()
                                                                             : Copy(input);
       })) {
    EXPECT_TRUE(reproducer.is_shrunk);
    EXPECT_LE(reproducer.variant.test.steps.size(), 4);
  }
  EXPECT_THAT(Operations(), UnorderedElementsAre("OpCopyMemory", "OpCopyObject"));
}

TEST_F(Reducing, BlamesTheFirstPassThatGoesWrongAndGivesItWhatTheOthersMade) {
  Start("r = a * b;");
  request_.options.flags = {"idle", "make", "idle", "break", "idle"};
  const Reproducer reproducer =
      Reduce([](const StageInput& input) {
        StageOutput output = Copy(input);
        for (const std::string& flag : input.flags) {
          if (flag == "make") output.module = Replacing(Op::OpIMul, Op::OpIAdd, output.module);
          if (flag == "break" && Has({output.module}, Op::OpIAdd))
            return Crash("assertion: no sums");
        }
        // Only the crash is of interest here.
        return std::ranges::count(input.flags, "make") != 0 && input.flags.size() == 1
                   ? output
                   : Copy(input);
      }).at(0);
  EXPECT_EQ(reproducer.blamed_pass, "break");
  EXPECT_THAT(reproducer.variant.flags, ElementsAre("make", "break"));
  EXPECT_THAT(reproducer.reduced.flags, ElementsAre("break"));
}

TEST_F(Reducing, BlamesNoPassForWhatFailsWithoutAny) {
  Start("r = a * b;");
  request_.options.flags = {"first", "second"};
  const Reproducer reproducer =
      Reduce([](const StageInput& input) {
        return Has({input.words}, Op::OpIMul) ? Crash("assertion: no products") : Copy(input);
      }).at(0);
  EXPECT_EQ(reproducer.blamed_pass, "");
  EXPECT_TRUE(reproducer.is_reduced);
}

TEST_F(Reducing, KeepsTheShadersNamesAndRandomWordsOutOfTheSignature) {
  std::set<std::string> signatures;
  char job = 'a';
  for (const char* name : {"fog", "sky"}) {
    Start(absl::StrCat("r = ", name, "();"), name);
    const Reproducer reproducer = Reduce([&](const StageInput& input) {
                                    const Module module = Module::Parse(input.words).value();
                                    for (Inst call : module.instructions()) {
                                      if (!call.Is(Op::OpFunctionCall)) continue;
                                      std::string callee = "%1";
                                      for (Use use : call.operand(0).annotations())
                                        callee = use.user().StringAt(1);
                                      job = job == 'a' ? 'b' : 'a';
                                      return Crash(absl::StrCat("error: job ", std::string(4, job),
                                                                " cannot inline ", callee));
                                    }
                                    return Copy(input);
                                  }).at(0);
    EXPECT_EQ(reproducer.variant.symptom.standing, proto::CONFIRMED);
    EXPECT_TRUE(reproducer.is_reduced);
    signatures.insert(reproducer.signature.text);
  }
  EXPECT_THAT(signatures, ElementsAre("died | error: job # cannot inline #"));
}

TEST_F(Reducing, DoesNotTakeALargeModulesOperationsForTheCause) {
  std::string body;
  for (int i = 0; i < 30; ++i) body += "r = r * a + b;";
  Start(body);
  Reduce([](const StageInput& input) {
    return InstructionCount(input.words) > 70 ? Crash() : Copy(input);
  });
  EXPECT_THAT(Operations(), ElementsAre(""));
  EXPECT_TRUE(reduction_.reproducers[0].needs_size);
}

TEST_F(Reducing, ConfirmsOnlyWhatRepeats) {
  Start("r = a * b;");
  int calls = 0;
  const auto once = [&](const StageInput& input) { return ++calls == 1 ? Crash() : Copy(input); };
  EXPECT_EQ(Reduce(once).at(0).variant.symptom.standing, proto::UNCONFIRMED);
  const auto often = [&](const StageInput& input) {
    return ++calls % 3 != 0 && Has(input, Op::OpIMul) ? Crash() : Copy(input);
  };
  calls = 0;
  const Reproducer flaky = Reduce(often).at(0);
  EXPECT_EQ(flaky.variant.symptom.standing, proto::CONFIRMED);
  EXPECT_TRUE(flaky.is_flaky);
}

TEST_F(Reducing, JudgesWhatASlowTestGivesInTheLongerTime) {
  Start("uint x = a; r = x * b;");
  Vary({"copy_objects"});
  const auto after_a_while = [&](const Behaviour& behaviour) {
    return Reduce([&](const StageInput& input) {
      if (!Has(input, Op::OpCopyObject)) return Copy(input);
      return input.limits.time > request_.options.limits.time ? behaviour(input)
                                                              : StageOutput{.failure = proto::HANG};
    });
  };
  EXPECT_TRUE(after_a_while(Copy).empty());
  EXPECT_EQ(after_a_while([](const StageInput&) { return Crash(); }).at(0).variant.symptom.verdict,
            proto::CRASH);
  const Reproducer wrong =
      after_a_while([](const StageInput& input) {
        return StageOutput{.module = Replacing(Op::OpIMul, Op::OpIAdd, Copy(input).module)};
      }).at(0);
  EXPECT_EQ(wrong.variant.symptom.verdict, proto::WRONG_RESULT);
  EXPECT_TRUE(wrong.is_reduced);
}

TEST_F(Reducing, GivesTheBestSoFarWhenStopped) {
  Start("r = a * b + helper();");
  int turns = 0;
  request_.should_stop = [&] { return ++turns > 3; };
  const Reproducer reproducer = Reduce([](const StageInput& input) {
                                  return Has(input, Op::OpIMul) ? Crash() : Copy(input);
                                }).at(0);
  EXPECT_FALSE(reduction_.is_done);
  EXPECT_TRUE(reproducer.is_cut_short);
  EXPECT_FALSE(reproducer.is_reduced);
  EXPECT_EQ(reproducer.reduced.symptom.standing, proto::CONFIRMED);
}

TEST_F(Reducing, StopsAtACandidateThatLosesTheDeviceAndKeepsIt) {
  Start("r = a * b + helper();");
  int losses = 0;
  Reduce([&](const StageInput& input) {
    if (input.words.size() == request_.test.words.size()) return Crash();
    ++losses;
    return StageOutput{.failure = proto::CRASH, .lost_device = true, .ending = "lost"};
  });
  EXPECT_EQ(losses, 1);
  EXPECT_TRUE(reduction_.reproducers.back().variant.symptom.lost_device);
}

}  // namespace
}  // namespace morph::campaign
