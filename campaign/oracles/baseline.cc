#include "campaign/oracles/baseline.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

// Whether nothing came out that could be run.
bool HasFailed(const Judgement& judgement) { return judgement.reach < Judgement::Reach::kCompiled; }

bool Hangs(const Judgement& judgement) {
  return !judgement.symptoms.empty() && judgement.symptoms[0].verdict == proto::HANG;
}

}  // namespace

absl::StatusOr<Baseline> JudgeBaseline(const Test& original, Target& target, JudgeOptions options) {
  constexpr int kRepeats = 2;
  const absl::StatusOr<std::shared_ptr<const Outcome>> steady =
      SteadyResult(original, target, options);
  if (absl::IsAborted(steady.status())) {
    const std::string cause(steady.status().message());
    const Symptom lost = {.standing = proto::UNCONFIRMED,
                          .verdict = proto::CRASH,
                          .cause = cause,
                          .details = cause,
                          .stage = std::string(target.stages().back()->name()),
                          .input = 0,
                          .lost_device = true};
    return Baseline{false, std::move(options), cause, {lost}};
  }
  MORPH_ASSIGN_OR_RETURN(options.earlier_result, steady);
  MORPH_ASSIGN_OR_RETURN(Judgement judgement, Judge(original, target, options));
  if (Hangs(judgement)) {
    options.limits = LimitsToConfirm(proto::HANG, options.limits);
    MORPH_ASSIGN_OR_RETURN(judgement, Judge(original, target, options));
  }
  Baseline baseline = {.options = options, .symptoms = judgement.symptoms};
  // One failure by chance must not cost a module all its variants.
  for (int i = 0; i < kRepeats && HasFailed(judgement) && !judgement.symptoms.empty() &&
                  !Hangs(judgement) && !target.is_stopped();
       ++i) {
    MORPH_ASSIGN_OR_RETURN(judgement, Judge(original, target, options));
  }
  baseline.takes_variants = !HasFailed(judgement);
  baseline.shortfall = judgement.shortfall;
  if (Hangs(judgement)) baseline.shortfall += "; a larger --timeout or --memory may help";
  for (const StageOutput& output : judgement.outputs) {
    if (output.went_well()) baseline.printed += output.printed + "\n";
  }
  return baseline;
}

proto::Standing StandingOnOriginal(const Symptom& symptom) {
  const bool may_be_set_up = symptom.verdict == proto::REJECTION ||
                             symptom.verdict == proto::HANG || symptom.cause == kNoModule;
  return symptom.standing == proto::CONFIRMED && may_be_set_up ? proto::ORIGINAL_FAILS
                                                               : symptom.standing;
}

void DropInherited(const std::vector<Symptom>& of_original, Judgement& judgement) {
  const auto is_inherited = [&](const Symptom& symptom) {
    return std::ranges::any_of(of_original, [&](const Symptom& known) {
      // A crash or the like that is repeatable leaves no variants, so this one was by chance.
      if (known.verdict != symptom.verdict || !known.input || known.input != symptom.input ||
          (known.verdict != proto::WRONG_RESULT && known.verdict != proto::INVALID_OUTPUT)) {
        return false;
      }
      return symptom.standing != proto::OUR_FAULT && NameOfOutput(known) == NameOfOutput(symptom);
    });
  };
  if (std::erase_if(judgement.symptoms, is_inherited) == 0 || !judgement.symptoms.empty()) return;
  judgement.reach = std::min(judgement.reach, Judgement::Reach::kRun);
  judgement.shortfall = "its original goes wrong in the same way";
}

Limits LimitsToConfirm(proto::Failure verdict, Limits limits) {
  if (verdict == proto::HANG) limits.time *= 3;
  return limits;
}

}  // namespace morph::campaign
