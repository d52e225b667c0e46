#include "campaign/oracles/oracles.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/oracles/result.h"
#include "campaign/text.h"
#include "core/io/status_macros.h"
#include "core/ir/assembly.h"
#include "core/ir/validator.h"
#include "execution/case_check.h"
#include "glog/logging.h"

namespace morph::campaign {
namespace {

using Reach = Judgement::Reach;

// A driver compiles it, and runs nothing.
TestCase Idle(TestCase test_case) {
  if (auto* draw = std::get_if<Draw>(&test_case.work)) draw->vertex_count = 0;
  if (auto* dispatch = std::get_if<Dispatch>(&test_case.work)) dispatch->workgroups = {};
  if (auto* stage = std::get_if<LoneStage>(&test_case.work)) stage->instances = 0;
  return test_case;
}

bool IsWhole(const Words& words) {
  constexpr size_t kHeaderWords = 5;
  if (!Disassemble(words).ok()) return false;
  int open_functions = 0;
  bool has_function = false;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> 16) {
    const auto opcode = static_cast<Op>(words[i] & 0xFFFF);
    has_function |= opcode == Op::OpFunction;
    open_functions += (opcode == Op::OpFunction) - (opcode == Op::OpFunctionEnd);
  }
  return has_function && open_functions == 0;
}

std::string FirstLine(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

bool HasOutput(const Symptom& symptom) { return symptom.output.has_value(); }

bool IsUnconfirmed(const Symptom& symptom) { return symptom.standing == proto::UNCONFIRMED; }

// Leaves none in `from`, and one for each output in `to`: the first, unless only a later one is
// confirmed.
void MoveNew(std::vector<Symptom>& from, std::vector<Symptom>& to) {
  for (Symptom& symptom : std::exchange(from, {})) {
    const auto known = std::ranges::find(to, NameOfOutput(symptom), NameOfOutput);
    if (known == to.end()) {
      to.push_back(std::move(symptom));
    } else if (IsUnconfirmed(*known) && !IsUnconfirmed(symptom)) {
      *known = std::move(symptom);
    }
  }
}

class Trial {
 public:
  Trial(const Test& test, Target& target, const JudgeOptions& options)
      : test_(test), target_(target), options_(options), freedoms_(target.profile().freedoms) {}

  absl::StatusOr<Judgement> Run() && {
    ChooseInputs();
    MORPH_ASSIGN_OR_RETURN(judgement_.outputs,
                           RunTarget(defined_.empty() && !options_.earlier_result));
    const StageOutput& last = judgement_.outputs.back();
    // A driver is judged on the inputs before the first that it cannot be given.
    if (last.is_unsupported && !last.outcomes.empty()) {
      defined_.resize(std::min(defined_.size(), last.outcomes.size()));
    } else if (last.is_unsupported) {
      judgement_.shortfall = kUnsupported + last.ending;
      if (last.only_compiled) judgement_.reach = Reach::kCompiled;
      return std::move(judgement_);
    }
    judgement_.reach = Reach::kGiven;
    if (last.failure) {
      MORPH_RETURN_IF_ERROR(BlameFailure());
    } else if (IsOutputValid()) {
      JudgeResults();
    }
    return std::move(judgement_);
  }

 private:
  bool is_driver() const { return target_.is_driver(); }
  const TestCase& Input(size_t input) const { return test_.expectation->inputs()[input]; }

  bool WentThroughText() const {
    return std::ranges::any_of(judgement_.outputs,
                               [](const StageOutput& output) { return output.text.has_value(); });
  }

  // Running is only fair where the interpreter finds the module defined.
  void ChooseInputs() {
    if (target_.product() == Product::kPipelines) {
      judgement_.shortfall = test_.expectation->inputs().empty()
                                 ? test_.expectation->why_no_inputs()
                                 : "the driver only compiles";
      return;
    }
    if (!target_.gives_results()) {
      judgement_.shortfall = target_.product() == Product::kText
                                 ? "the target writes no SPIR-V, so it is only compiled"
                                 : "the command has no {out}";
      return;
    }
    judgement_.shortfall = test_.expectation->why_no_inputs();
    for (size_t input = 0; input < test_.expectation->inputs().size(); ++input) {
      const Reference& reference = test_.expectation->On(input, freedoms_);
      if (reference.is_defined()) {
        defined_.push_back(input);
      } else {
        judgement_.shortfall =
            "on the interpreter the module gives " + Account(reference.outcome());
      }
    }
  }

  absl::StatusOr<std::vector<StageOutput>> RunTarget(bool is_idle) {
    std::vector<TestCase> inputs;
    if (target_.product() == Product::kPipelines || test_.expectation->inputs().empty()) {
      inputs = test_.expectation->inputs();
    } else if (is_driver() && (is_idle || defined_.empty())) {
      inputs.push_back(is_idle ? Idle(Input(0)) : Input(0));
    } else if (is_driver()) {
      for (size_t input : defined_) inputs.push_back(Input(input));
    }
    return target_.Run({test_.words, inputs, test_.validator, options_.flags, options_.limits},
                       [&](const Words& words) { return Validate(words, test_.validator).ok(); });
  }

  // Most tests go well, so a test is itself validated only once something else is wrong.
  bool IsTestValid() {
    if (!validity_) validity_ = Validate(test_.words, test_.validator);
    const absl::Status& valid = *validity_;
    if (valid.ok()) return true;
    const std::string details = absl::StrCat("the variant is invalid: ", valid.message());
    judgement_.symptoms = {{proto::OUR_FAULT, proto::INVALID_OUTPUT, FirstLine(details), details}};
    judgement_.shortfall = "spirv-morph made an invalid variant";
    return false;
  }

  void BlameLastStage(Symptom symptom, std::string shortfall) {
    const size_t last = judgement_.outputs.size() - 1;
    const bool is_helper = target_.stages()[last]->is_helper;
    // A crash is a stage's own fault whatever it was given, and a refusal of unchecked text is not.
    const bool is_own = is_helper || symptom.verdict == proto::CRASH;
    judgement_.symptoms = {std::move(symptom)};
    judgement_.shortfall = std::move(shortfall);
    Blame(is_own ? last : FirstAfterModule(last), last);
  }

  // The first of the stages up to `last` between which there is no module to look at.
  size_t FirstAfterModule(size_t last) const {
    while (last > 0 && judgement_.outputs[last - 1].text) --last;
    return last;
  }

  void Blame(size_t first, size_t last) {
    const bool are_helpers =
        std::ranges::all_of(target_.stages().subspan(first, last - first + 1),
                            [](const auto& stage) { return stage->is_helper; });
    for (Symptom& symptom : judgement_.symptoms) {
      if (symptom.standing == proto::OUR_FAULT) continue;
      symptom.stage = target_.NameOfStages(first, last);
      if (!are_helpers || symptom.standing != proto::CONFIRMED) continue;
      symptom.standing = proto::HELPER_FAILS;
      judgement_.reach = std::min(judgement_.reach, Reach::kRun);
      judgement_.shortfall = target_.DescribeStages(symptom.stage) + " failed";
    }
  }

  // What runs a module that an earlier stage has made wrong is not to blame for what it then does.
  bool BlameEarlierStage(size_t input) {
    const Judgement whole = judgement_;
    for (size_t stage = 0; stage + 1 < whole.outputs.size(); ++stage) {
      if (whole.outputs[stage].text) continue;
      judgement_.symptoms.clear();
      JudgeModule(input, whole.outputs[stage].module);
      if (judgement_.symptoms.empty()) continue;
      judgement_.outputs.resize(stage + 1);
      Blame(FirstAfterModule(stage), stage);
      return true;
    }
    judgement_ = whole;
    return false;
  }

  // The first oracle.
  absl::Status BlameFailure() {
    if (!IsTestValid()) return absl::OkStatus();
    const StageOutput last = judgement_.outputs.back();
    const proto::Failure verdict = *last.failure;
    Symptom symptom = {.verdict = verdict,
                       .cause = verdict == proto::INVALID_OUTPUT ? kNoModule : last.ending,
                       .details = absl::StrCat(last.ending, "\n", last.printed),
                       .printed = last.printed,
                       .lost_device = last.lost_device};
    if (is_driver() && judgement_.outputs.size() == target_.stages().size() &&
        !last.only_compiled) {
      symptom.input = defined_.empty() ? last.outcomes.size() : defined_[last.outcomes.size()];
      if (!defined_.empty() && !last.lost_device && target_.stages().size() > 1 &&
          BlameEarlierStage(*symptom.input)) {
        return absl::OkStatus();
      }
      if (!defined_.empty() || options_.earlier_result) MORPH_RETURN_IF_ERROR(VouchForRun(symptom));
    }
    BlameLastStage(std::move(symptom), verdict == proto::CRASH ? "the target crashed"
                                       : verdict == proto::HANG
                                           ? "the target ran out of time or memory"
                                       : verdict == proto::REJECTION ? "the target refused it"
                                                                     : kNoModule);
    return absl::OkStatus();
  }

  // A shader with undefined behaviour may crash or hang a driver that runs it.
  absl::Status VouchForRun(Symptom& symptom) {
    if (!defined_.empty()) {
      const size_t input = *symptom.input;
      const Outcome own = OwnResult(test_, input, freedoms_);
      std::optional<Symptom> fault = FaultOfTest(test_, input, freedoms_, own);
      // A loop that only OpKill leaves may go on in a helper invocation.
      const bool may_not_end = symptom.verdict == proto::HANG && own.has_killed;
      // A driver may take the other side of a fragile branch, which may be undefined.
      if (!fault && !may_not_end && !own.took_fragile_branch &&
          !test_.expectation->On(input, freedoms_).outcome().took_fragile_branch) {
        return absl::OkStatus();
      }
      if (fault && fault->standing == proto::OUR_FAULT) {
        symptom = *std::move(fault);
        return absl::OkStatus();
      }
    }
    if (!symptom.lost_device) {
      MORPH_ASSIGN_OR_RETURN(const std::vector<StageOutput> idle, RunTarget(/*is_idle=*/true));
      if (idle.back().failure == symptom.verdict) return absl::OkStatus();
    }
    symptom.standing = proto::UNCONFIRMED;
    symptom.details += "\nIt fails when the shader runs, which the interpreter cannot vouch for.";
    return absl::OkStatus();
  }

  // The second oracle. The target has not passed an invalid module on, so only the last may be.
  bool IsOutputValid() {
    const Words& module = judgement_.outputs.back().module;
    const absl::Status valid =
        module.empty() ? absl::OkStatus() : Validate(module, test_.validator);
    if (valid.ok()) return true;
    if (!IsTestValid()) return false;
    BlameLastStage({.verdict = proto::INVALID_OUTPUT,
                    .cause = IsWhole(module) ? FirstLine(valid.message()) : kNoModule,
                    .details = std::string(valid.message())},
                   "the output is invalid");
    return false;
  }

  // The third oracle.
  void JudgeResults() {
    judgement_.reach = Reach::kCompiled;
    const StageOutput& last = judgement_.outputs.back();
    if (defined_.empty() && options_.earlier_result) {
      judgement_.reach = Reach::kRun;
      judgement_.actual = last.outcomes[0];
      judgement_.symptoms = CompareRoughly(Input(0), *options_.earlier_result, judgement_.actual);
      if (!judgement_.symptoms.empty()) IsTestValid();
    }
    JudgeInputs(last);
    if (judgement_.reach == Reach::kJudged) judgement_.shortfall.clear();
    if (judgement_.symptoms.empty()) return;
    const size_t stage = judgement_.outputs.size() - 1;
    const std::optional<size_t> input = judgement_.symptoms[0].input;
    if (FirstAfterModule(stage) == 0 || defined_.empty() || !input || !BlameEarlierStage(*input)) {
      Blame(FirstAfterModule(stage), stage);
    }
  }

  void JudgeInputs(const StageOutput& last) {
    std::vector<Symptom> earlier;
    // It stands unless a later input ends the search.
    std::optional<Judgement> unconfirmed;
    for (size_t i = 0; i < defined_.size() && judgement_.symptoms.empty(); ++i) {
      if (is_driver()) {
        JudgeResult(test_, defined_[i], last.outcomes[i]);
      } else {
        JudgeModule(defined_[i], last.module);
      }
      if (options_.judges_every_input && std::ranges::all_of(judgement_.symptoms, HasOutput)) {
        MoveNew(judgement_.symptoms, earlier);
      } else if (!judgement_.symptoms.empty() && IsUnconfirmed(judgement_.symptoms[0])) {
        if (!unconfirmed) unconfirmed = judgement_;
        judgement_.symptoms.clear();
      }
    }
    if (unconfirmed && judgement_.symptoms.empty()) {
      judgement_.symptoms = std::move(unconfirmed->symptoms);
      judgement_.shortfall = std::move(unconfirmed->shortfall);
      judgement_.expected = std::move(unconfirmed->expected);
      judgement_.actual = std::move(unconfirmed->actual);
    }
    judgement_.symptoms.insert(judgement_.symptoms.end(), earlier.begin(), earlier.end());
  }

  void JudgeModule(size_t input, const Words& module) {
    std::optional<TestCase> shared = WithSharedSpecialization(Input(input), module);
    if (!shared) return JudgeModule(test_, input, module);
    // A compiler may freeze a specialization constant, so both sides leave that one at its default.
    const Test frozen = {.words = test_.words,
                         .validator = test_.validator,
                         .expectation = std::make_shared<Expectation>(
                             std::vector{*std::move(shared)}, test_.expectation->max_steps()),
                         .is_mutant = test_.is_mutant,
                         .program = test_.program};
    const Reference& reference = frozen.expectation->On(0, freedoms_);
    if (!reference.is_defined()) {
      judgement_.shortfall = "with the constants that the target froze, the module gives " +
                             Account(reference.outcome());
      return;
    }
    JudgeModule(frozen, 0, module);
    for (Symptom& symptom : judgement_.symptoms) {
      if (symptom.input) symptom.input = input;
    }
  }

  void JudgeModule(const Test& test, size_t input, const Words& module) {
    const Reference& reference = test.expectation->On(input, freedoms_);
    const Outcome actual = reference.RunOutput(module);
    if (actual.kind == Outcome::Kind::kUnsupported) {
      judgement_.shortfall = "on the interpreter the output gives " + Account(actual);
    } else if (actual.is_decided_by_undefined_value && WentThroughText() &&
               reference.UsesUndefinedValues(test.words)) {
      // A shading language allows `undefined ? a : b`, which its compiler may turn into a branch.
      judgement_.shortfall = "the text may branch on a value that the test leaves undefined";
    } else if (actual.kind != Outcome::Kind::kBadCase) {
      JudgeResult(test, input, actual);
    } else if (IsTestValid() && HasFinished(OwnResult(test, input, freedoms_))) {
      // A compiler may be meant to rename an entry point or move a binding. Code that makes no
      // sense on the very inputs of the test is invalid, though the validator does not know those.
      const bool keeps_interface =
          CheckInterpreterCase(WithModule(reference.test_case(), module)).ok();
      // A translator may write one entry point of several.
      const Shader& shader = reference.test_case().shaders.back();
      const Shader& first = Input(defined_[0]).shaders.back();
      const bool is_first = shader.stage == first.stage && shader.entry_point == first.entry_point;
      if (!keeps_interface && !is_first) return;
      const std::string details = "the output does not run on the inputs: " + actual.message;
      judgement_.shortfall = "the output does not run on the inputs";
      judgement_.symptoms = {{.standing = keeps_interface ? proto::CONFIRMED : proto::UNCONFIRMED,
                              .verdict = proto::INVALID_OUTPUT,
                              .cause = FirstLine(details),
                              .details = details,
                              .input = input}};
    }
  }

  void JudgeResult(const Test& test, size_t input, const Outcome& actual) {
    judgement_.reach = std::max(judgement_.reach, Reach::kRun);
    if (!test.is_mutant && Agrees(test, input, freedoms_, actual)) {
      return CountAsCompared(test, input);
    }
    if (!IsTestValid()) return;
    ResultVerdict verdict = WeighResult(test, input, freedoms_, actual, !is_driver());
    if (verdict.symptoms.empty()) {
      CountAsCompared(test, input);
    } else if (verdict.symptoms[0].standing == proto::CONFIRMED) {
      judgement_.reach = Reach::kJudged;
    } else {
      judgement_.shortfall = verdict.symptoms[0].cause;
    }
    judgement_.symptoms = std::move(verdict.symptoms);
    judgement_.expected = std::move(verdict.expected);
    judgement_.actual = actual;
  }

  void CountAsCompared(const Test& test, size_t input) {
    judgement_.shortfall = test.expectation->WhyNothingIsCertain(input, freedoms_);
    judgement_.reach = std::max(judgement_.reach,
                                judgement_.shortfall.empty() ? Reach::kJudged : Reach::kCompared);
  }

  const Test& test_;
  Target& target_;
  const JudgeOptions& options_;
  const Freedoms freedoms_;
  // The inputs on which the reference finishes.
  std::vector<size_t> defined_;
  std::optional<absl::Status> validity_;
  Judgement judgement_;
};

}  // namespace

absl::StatusOr<Judgement> Judge(const Test& test, Target& target, const JudgeOptions& options) {
  MORPH_ASSIGN_OR_RETURN(Judgement judgement, Trial(test, target, options).Run());
  for (const Symptom& symptom : judgement.symptoms) {
    VLOG(2) << proto::Standing_Name(symptom.standing) << " " << proto::Failure_Name(symptom.verdict)
            << ": " << Printable(FirstLine(symptom.details));
  }
  return judgement;
}

absl::StatusOr<std::shared_ptr<const Outcome>> SteadyResult(const Test& test, Target& target,
                                                            const JudgeOptions& options) {
  const std::vector<TestCase>& inputs = test.expectation->inputs();
  if (target.product() != Product::kOutcomes || inputs.empty() ||
      test.expectation->On(0, target.profile().freedoms).outcome().kind !=
          Outcome::Kind::kUnsupported) {
    return nullptr;
  }
  std::vector<Outcome> results;
  while (results.size() < 2) {
    MORPH_ASSIGN_OR_RETURN(
        std::vector<StageOutput> outputs,
        target.Run({test.words, {&inputs[0], 1}, test.validator, options.flags, options.limits}));
    if (outputs.back().lost_device) return absl::AbortedError(outputs.back().ending);
    if (outputs.back().outcomes.empty()) return nullptr;
    results.push_back(std::move(outputs.back().outcomes[0]));
  }
  if (!std::ranges::equal(results[0].outputs, results[1].outputs, {}, &Output::bytes,
                          &Output::bytes)) {
    return nullptr;
  }
  return std::make_shared<Outcome>(std::move(results[0]));
}

}  // namespace morph::campaign
