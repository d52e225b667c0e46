#include "campaign/oracles/probes.h"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "campaign/sources/programs.h"
#include "core/io/status_macros.h"

namespace morph::campaign {
namespace {

using generator::Selection;

// Halving stops at eighths where a message names the bug. Where none does, it goes on down to the
// probe, for a few of them.
constexpr int kLevels = 3;
constexpr int kMostDeeperHalvings = 14;

class ProbeBisection {
 public:
  ProbeBisection(const Test& test, Target& target, const JudgeOptions& options)
      : test_(test), target_(target), options_(options) {}

  // Says whether they fail as a whole.
  absl::StatusOr<bool> Sift(const Selection& probes, const Judgement& judgement, int level) {
    const Symptom* whole = nullptr;
    for (const Symptom& symptom : judgement.symptoms) {
      if (whole == nullptr && !(symptom.output && symptom.output->probe)) whole = &symptom;
    }
    bool is_in_a_half = false;
    if (whole != nullptr && probes.size() > 1 && IsWorthHalving(*whole, level)) {
      const auto middle = probes.begin() + std::ssize(probes) / 2;
      for (const Selection& half :
           {Selection(probes.begin(), middle), Selection(middle, probes.end())}) {
        if (target_.is_stopped()) break;
        MORPH_ASSIGN_OR_RETURN(const Judgement part,
                               Judge(WithProbes(test_, half), target_, options_));
        MORPH_ASSIGN_OR_RETURN(const bool fails, Sift(half, part, level + 1));
        is_in_a_half |= fails;
      }
    }
    if (whole != nullptr && !is_in_a_half) symptoms.push_back({*whole, probes});
    for (const Symptom& symptom : judgement.symptoms) {
      if (symptom.output && symptom.output->probe)
        symptoms.push_back({symptom, {*symptom.output->probe}});
    }
    return whole != nullptr;
  }

  std::vector<SymptomOfProbes> symptoms;

 private:
  bool IsWorthHalving(const Symptom& symptom, int level) {
    // Each try would wait for the limit, or put the machine at risk.
    if (symptom.verdict == proto::HANG || symptom.lost_device) return false;
    return level < kLevels ||
           (symptom.verdict == proto::WRONG_RESULT && deeper_++ < kMostDeeperHalvings);
  }

  const Test& test_;
  Target& target_;
  const JudgeOptions& options_;
  int deeper_ = 0;
};

}  // namespace

absl::StatusOr<ProgramJudgement> JudgeProgram(const Test& test, Target& target,
                                              JudgeOptions options) {
  options.judges_every_input = true;
  MORPH_ASSIGN_OR_RETURN(Judgement whole, Judge(test, target, options));
  ProbeBisection sifting(test, target, options);
  absl::Status status = sifting.Sift(test.probes, whole, 0).status();
  // What the whole showed still counts if the device is gone.
  if (!status.ok() && !absl::IsUnavailable(status)) return status;
  if (!status.ok()) sifting.symptoms.push_back({whole.symptoms[0], test.probes});
  return ProgramJudgement{std::move(whole), std::move(sifting.symptoms)};
}

}  // namespace morph::campaign
