// Judges a generated program so that one probe's bug does not hide the others'. Each wrong probe
// is a symptom of its own, and a program that fails as a whole is tried again in parts.

#ifndef CAMPAIGN_ORACLES_PROBES_H_
#define CAMPAIGN_ORACLES_PROBES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "campaign/oracles/oracles.h"

namespace morph::campaign {

struct SymptomOfProbes {
  Symptom symptom;
  // They follow one another. If there are several, which of them is to blame is not known.
  generator::Selection probes;
};

struct ProgramJudgement {
  Judgement whole;
  std::vector<SymptomOfProbes> symptoms;
};

absl::StatusOr<ProgramJudgement> JudgeProgram(const Test& test, Target& target,
                                              JudgeOptions options);

}  // namespace morph::campaign

#endif  // CAMPAIGN_ORACLES_PROBES_H_
