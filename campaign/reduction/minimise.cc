#include "campaign/reduction/minimise.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "campaign/oracles/baseline.h"
#include "campaign/reduction/flags.h"
#include "campaign/reduction/operations.h"
#include "campaign/reduction/renaming.h"
#include "campaign/reduction/steps.h"
#include "campaign/reduction/whole_module.h"
#include "campaign/sources/programs.h"
#include "core/io/status_macros.h"
#include "reducer/reducer.h"

namespace morph::campaign {
namespace {

// Each stage leaves a whole reproducer, so it may be stopped at any point.
class Minimisation {
 public:
  Minimisation(const Evidence& evidence, Probe& probe)
      : probe_(probe), result_(AsItIs(evidence, probe.signature)) {}

  absl::StatusOr<Reproducer> Run() && {
    const Limits limits = probe_.limits;
    absl::Status status = RunStages();
    probe_.limits = limits;
    probe_.output.reset();
    if (!status.ok() && !absl::IsCancelled(status)) return status;
    result_.is_cut_short = !status.ok();
    result_.is_origin_wrong = probe_.is_origin_wrong() || variant().test.steps.size() == 0;
    result_.is_flaky |= probe_.tries > 1;
    result_.signature = probe_.signature;
    result_.signature.message = probe_.SignatureOf(variant().symptom).message;
    if (variant().test.steps.size() == 0) {
      variant().symptom.standing = StandingOnOriginal(variant().symptom);
    }
    return std::move(result_);
  }

 private:
  Evidence& variant() { return result_.variant; }
  void SetVariant(const Evidence& evidence) { result_.variant = result_.reduced = evidence; }
  bool is_hang() const { return probe_.sought.verdict == proto::HANG; }
  bool is_ours() const { return probe_.sought.standing == proto::OUR_FAULT; }

  absl::Status RunStages() {
    if (probe_.sought.standing == proto::UNCONFIRMED) return absl::OkStatus();
    // It may only need a longer --timeout.
    if (is_hang() && variant().test.steps.size() == 0) return absl::OkStatus();
    if (variant().judgement.symptoms.size() > 1 || probe_.is_origin_wrong())
      probe_.output = variant().symptom.output;
    full_limits_ = probe_.limits;
    MORPH_RETURN_IF_ERROR(ShortenWaits());
    MORPH_RETURN_IF_ERROR(FindFirstBadPass());
    if (probe_.IsKnown(result_.blamed_pass)) return absl::OkStatus();
    MORPH_RETURN_IF_ERROR(MaskNames());
    MORPH_RETURN_IF_ERROR(DropSteps());
    if (is_ours()) return absl::OkStatus();
    MORPH_RETURN_IF_ERROR(KeepOneRow());
    MORPH_RETURN_IF_ERROR(ReduceModule());
    probe_.limits = full_limits_;
    return CheckForFlakiness();
  }

  // Every candidate that hangs costs the whole limit, so that is cut to many times what a test
  // takes that ends. Candidates may hang whatever is sought, since a wrong value can make a loop
  // endless. What is left in the end is confirmed under the real limit.
  absl::Status ShortenWaits() {
    const Test ending = is_hang() ? WithoutSteps(variant().test) : variant().test;
    // Unless a hang is sought, few candidates meet the limit, and a busy machine must not.
    const absl::Duration least = is_hang() ? absl::Milliseconds(500) : absl::Seconds(2);
    const auto start = std::chrono::steady_clock::now();
    MORPH_RETURN_IF_ERROR(probe_.Judge(ending, variant().flags).status());
    const absl::Duration taken = absl::FromChrono(std::chrono::steady_clock::now() - start);
    probe_.limits.time = std::min(full_limits_.time, std::max(20 * taken, least));
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<Evidence>> Confirm(Test test, const Flags& flags,
                                                  const Limits& limits) {
    const Limits usual = std::exchange(probe_.limits, limits);
    absl::StatusOr<std::optional<Evidence>> evidence = probe_.Try(std::move(test), flags);
    probe_.limits = usual;
    return evidence;
  }

  // A pass that is given invalid code by an earlier one is not to blame for what it then does.
  absl::Status FindFirstBadPass() {
    const Flags spelled = probe_.target().first().Spelled(variant().flags);
    if (spelled.empty() || is_ours()) return absl::OkStatus();
    if (spelled != variant().flags) {
      MORPH_ASSIGN_OR_RETURN(const bool shows, probe_.Shows(variant().test, spelled));
      if (!shows) return absl::OkStatus();
    }
    absl::Status status;
    Evidence first = variant();
    first.flags = ShortestPrefix(spelled, [&](const Flags& flags) {
      if (status.ok() && probe_.should_stop()) status = absl::CancelledError();
      absl::StatusOr<Judgement> judgement = status.ok() ? probe_.Judge(first.test, flags) : status;
      status = judgement.status();
      if (!status.ok()) return false;
      const auto earlier = std::ranges::find_if(judgement->symptoms, [&](const Symptom& symptom) {
        return symptom.standing == proto::CONFIRMED &&
               (symptom.verdict == proto::INVALID_OUTPUT ||
                (symptom.verdict == probe_.sought.verdict &&
                 (!probe_.output ||
                  (symptom.output && symptom.output->name == probe_.output->name))));
      });
      if (earlier == judgement->symptoms.end()) return false;
      first.symptom = *earlier;
      first.judgement = *std::move(judgement);
      return true;
    });
    MORPH_RETURN_IF_ERROR(status);
    if (!Matches(probe_.signature.text, probe_.SignatureOf(first.symptom).text)) {
      probe_.Seek(first.symptom);
    }
    probe_.sought.output = first.symptom.output;
    if (probe_.output) probe_.output = first.symptom.output;
    // A fault in reading or writing the module shows under whichever pass comes first.
    MORPH_ASSIGN_OR_RETURN(const bool needs_no_pass,
                           first.flags.size() == 1 ? probe_.Shows(first.test, {}) : false);
    if (!needs_no_pass) result_.blamed_pass = first.flags.back();
    first.flags = ReduceFlags(first.test, first.flags, probe_, status);
    SetVariant(first);
    return status;
  }

  absl::Status MaskNames() {
    if (variant().symptom.printed.empty() || is_hang()) return absl::OkStatus();
    MORPH_ASSIGN_OR_RETURN(const Judgement judgement,
                           probe_.Judge(Renamed(variant().test), variant().flags));
    if (judgement.symptoms.empty()) return absl::OkStatus();
    std::string& text = probe_.signature.text;
    text = Generalise(text, probe_.SignatureOf(judgement.symptoms[0]).text).value_or(text);
    return absl::OkStatus();
  }

  absl::Status DropSteps() {
    if (variant().test.steps.size() != 0) {
      // The flags may be new to the origin, or the target may have broken meanwhile.
      MORPH_ASSIGN_OR_RETURN(const std::optional<Evidence> bare,
                             Confirm(WithoutSteps(variant().test), variant().flags, full_limits_));
      if (bare) SetVariant(*bare);
    }
    result_.is_shrunk = variant().test.steps.size() == 0;
    if (result_.is_shrunk) return absl::OkStatus();
    MORPH_ASSIGN_OR_RETURN(
        ShrunkTest shrunk,
        ShrinkSteps(
            variant().test,
            [&](Test test) { return probe_.Shows(std::move(test), variant().flags); },
            [&] { return probe_.should_stop(); }));
    const bool is_shrunk = shrunk.interruption.ok() && !probe_.has_waited_enough();
    absl::Status status =
        absl::IsResourceExhausted(shrunk.interruption) ? absl::OkStatus() : shrunk.interruption;
    const Flags flags =
        is_ours() ? variant().flags : ReduceFlags(shrunk.test, variant().flags, probe_, status);
    MORPH_ASSIGN_OR_RETURN(const std::optional<Evidence> evidence,
                           Confirm(std::move(shrunk.test), flags, full_limits_));
    if (!evidence) {
      result_.is_flaky = !is_hang();
      return status;
    }
    SetVariant(*evidence);
    result_.first_overflow_id = shrunk.first_overflow_id;
    result_.is_shrunk = is_shrunk;
    // Whatever is still wrong now is so because of the same steps.
    if (!probe_.is_origin_wrong()) probe_.output.reset();
    return status;
  }

  // Once every invocation has the inputs that show it, all but the first can go.
  absl::Status KeepOneRow() {
    const Test test = variant().test;
    if (!test.program || test.row || !variant().symptom.input || is_hang()) return absl::OkStatus();
    probe_.output.reset();
    for (uint32_t row = 0; row < test.program->features().rows && !probe_.should_stop(); ++row) {
      MORPH_ASSIGN_OR_RETURN(
          const std::optional<Evidence> evidence,
          probe_.Try(WithSteps(WithProbes(test, test.probes, row)), variant().flags));
      if (!evidence) continue;
      SetVariant(*evidence);
      break;
    }
    return absl::OkStatus();
  }

  absl::Status ReduceModule() {
    MORPH_ASSIGN_OR_RETURN(ReducedTest reduced, ReduceWholeModule(variant(), probe_));
    const absl::Status& status = reduced.interruption;
    MORPH_ASSIGN_OR_RETURN(std::optional<Evidence> evidence,
                           Confirm(std::move(reduced.test), reduced.flags,
                                   LimitsToConfirm(probe_.sought.verdict, full_limits_)));
    result_.is_flaky |= !evidence && !is_hang();
    result_.is_reduced = evidence && status.ok() && !probe_.has_waited_enough();
    if (!status.ok() && !absl::IsResourceExhausted(status)) {
      if (evidence) result_.reduced = *std::move(evidence);
      return status;
    }
    if (!evidence) return absl::OkStatus();
    result_.reduced = *std::move(evidence);
    const bool is_wrong = probe_.sought.verdict == proto::WRONG_RESULT;
    constexpr uint32_t kMostTellingInstructions = 60;
    result_.needs_size =
        !is_wrong && InstructionCount(result_.reduced.test.words) > kMostTellingInstructions;
    if (result_.needs_size) return absl::OkStatus();
    const Words emitted = is_wrong ? result_.reduced.judgement.outputs.back().module : Words();
    MORPH_ASSIGN_OR_RETURN(result_.operations,
                           TellingOperations(result_.reduced.test.words, emitted,
                                             [&](const Words& other) { return ShowsWith(other); }));
    result_.effects = EffectsOn(result_.operations, result_.reduced.test.words, emitted);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> ShowsWith(const Words& words) {
    const Test& reduced = result_.reduced.test;
    if (probe_.signature.grouping != proto::BY_OPERATIONS ||
        !Validate(words, reduced.validator).ok())
      return false;
    return probe_.Shows(WithOwnReference(reduced, words), result_.reduced.flags);
  }

  // What is left of a flaky failure is a matter of chance, and must not go into its key.
  absl::Status CheckForFlakiness() {
    constexpr int kRepeats = 24;
    if (probe_.signature.grouping != proto::BY_OPERATIONS || is_hang() || result_.needs_size)
      return absl::OkStatus();
    for (int i = 0; i < kRepeats && !result_.is_flaky; ++i) {
      MORPH_ASSIGN_OR_RETURN(const bool shows,
                             probe_.Shows(result_.reduced.test, result_.reduced.flags));
      result_.is_flaky = !shows;
    }
    return absl::OkStatus();
  }

  Probe& probe_;
  Limits full_limits_;
  Reproducer result_;
};

}  // namespace

absl::StatusOr<Reproducer> Minimise(const Evidence& evidence, Probe& probe) {
  return Minimisation(evidence, probe).Run();
}

Reproducer AsItIs(const Evidence& evidence, const Signature& signature) {
  return {.variant = evidence, .reduced = evidence, .signature = signature};
}

}  // namespace morph::campaign
