// Gives a test to a target, and decides whether anything is wrong and who is to blame. There are
// three oracles: whether each stage ended well, whether each module that it made is valid, and
// whether the result is right.

#ifndef CAMPAIGN_ORACLES_ORACLES_H_
#define CAMPAIGN_ORACLES_ORACLES_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/oracles/symptom.h"
#include "campaign/sources/test.h"
#include "campaign/targets/target.h"

namespace morph::campaign {

// The cause of an invalid output that is not a whole module. What a parser says of one depends on
// where the damage happens to be.
inline constexpr char kNoModule[] = "the output is not a whole SPIR-V module";

// How the shortfall starts of a test that a target, or our reading of its output, has no room for.
inline constexpr char kUnsupported[] = "unsupported: ";

struct JudgeOptions {
  Flags flags = {};
  Limits limits = {};
  // For a test that the interpreter cannot run: what this driver gave for an equivalent module on
  // the first input. A difference from that is never confirmed.
  std::shared_ptr<const Outcome> earlier_result = {};
  // Otherwise it stops at the first with a confirmed symptom. With this, `expected` and `actual`
  // say nothing.
  bool judges_every_input = false;
};

struct Judgement {
  // How far the test got. Each includes those before it. One that is only compared has nothing
  // certain among the values that it changes.
  enum class Reach { kNotGiven, kGiven, kCompiled, kRun, kCompared, kJudged };

  Reach reach = Reach::kNotGiven;
  // Unless it was judged, why not.
  std::string shortfall = {};
  // They share a verdict. Only a wrong result has several, one for each wrong output.
  std::vector<Symptom> symptoms = {};

  // One for each stage that ran.
  std::vector<StageOutput> outputs = {};
  // Of a wrong result. Whatever is no evidence is fragile in `expected`.
  Outcome expected = {};
  Outcome actual = {};
};

absl::StatusOr<Judgement> Judge(const Test& test, Target& target, const JudgeOptions& options);

// What a driver gives for a test that the interpreter lacks something for, if it gives that twice.
// The error is Aborted if that loses the device.
absl::StatusOr<std::shared_ptr<const Outcome>> SteadyResult(const Test& test, Target& target,
                                                            const JudgeOptions& options);

}  // namespace morph::campaign

#endif  // CAMPAIGN_ORACLES_ORACLES_H_
