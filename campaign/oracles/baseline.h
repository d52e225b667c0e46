// What a target makes of a module as it was given, and so how its variants are to be judged.

#ifndef CAMPAIGN_ORACLES_BASELINE_H_
#define CAMPAIGN_ORACLES_BASELINE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/oracles/oracles.h"

namespace morph::campaign {

struct Baseline {
  // False if its variants would only fail as it does.
  bool takes_variants = false;
  // For the variants. A slow module gets longer.
  JudgeOptions options;
  // Why its result was not judged, if it was not.
  std::string shortfall = {};
  // The failures of its first run, even if they did not repeat.
  std::vector<Symptom> symptoms = {};
  // By a run that went well.
  std::string printed = {};
};

absl::StatusOr<Baseline> JudgeBaseline(const Test& original, Target& target, JudgeOptions options);

// A target may refuse the user's module, be too slow for it, or be set up to write something else
// than SPIR-V. It may not crash on it or miscompile it.
proto::Standing StandingOnOriginal(const Symptom& symptom);

// Takes out of a variant's judgement what its original gets wrong already.
void DropInherited(const std::vector<Symptom>& of_original, Judgement& judgement);

// A hang must outlast several times the limit, since a busy machine is slow too.
Limits LimitsToConfirm(proto::Failure verdict, Limits limits);

}  // namespace morph::campaign

#endif  // CAMPAIGN_ORACLES_BASELINE_H_
