// From a test that showed a symptom to small reproducers. It repeats the symptom, narrows the
// target's flags, drops steps, and then reduces the whole module and its inputs.
//
// It is a pure function of the test and of the target's answers. It knows nothing of the
// campaign's other findings, so any number of reductions may run at once.

#ifndef CAMPAIGN_REDUCTION_REDUCTION_H_
#define CAMPAIGN_REDUCTION_REDUCTION_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/oracles/oracles.h"
#include "campaign/sources/test.h"
#include "campaign/symptoms/signature.h"
#include "campaign/targets/target.h"

namespace morph::campaign {

// A test, and what it shows with these flags.
struct Evidence {
  Test test;
  Flags flags = {};
  Symptom symptom = {};
  Judgement judgement = {};
};

struct Reproducer {
  // The origin with the fewest of the test's steps.
  Evidence variant;
  Id first_overflow_id = 0;
  bool is_shrunk = false;
  // It may then show other bugs too.
  bool is_origin_wrong = false;
  // The smallest module, which is the variant if it was not reduced.
  Evidence reduced = {};
  bool is_reduced = false;
  std::set<std::string> operations = {};
  // As EffectsOn gives them.
  std::set<std::string> effects = {};

  Signature signature = {};
  // The first of the target's passes after which the symptom shows.
  std::string blamed_pass = {};
  bool is_flaky = false;
  // A failure that hangs on the module's size, and not on what is in it. It has no operations.
  bool needs_size = false;
  bool is_cut_short = false;
};

struct ReductionRequest {
  Test test;
  JudgeOptions options;
  // What the test showed.
  Symptom symptom;
  Signature signature;
  // What the test's origin prints and gets wrong with the usual flags. That is not its steps'
  // doing.
  UsualLines usual_lines = {};
  std::vector<Symptom> symptoms_of_origin = {};
  // Those of the campaign's known bugs that have this signature.
  std::vector<proto::KnownBug> known = {};
  // How long a hang's reduction may wait for candidates, in all. Other failures queue behind it.
  absl::Duration most_waiting = absl::Minutes(3);
  // Asked before each call of the target, and may wait. Once it holds, the best so far is given.
  std::function<bool()> should_stop = [] { return false; };
};

struct Reduction {
  // One for each bug that can be told apart in the test, and none if it was merely slow. A symptom
  // that does not repeat gives an unconfirmed one.
  std::vector<Reproducer> reproducers;
  // False if it was stopped, so that doing it again may give more.
  bool is_done;
  // In place of reproducers: the known bug without whose operations the test goes well.
  std::optional<proto::Finding> known = {};
};

absl::StatusOr<Reduction> ReduceSymptom(const ReductionRequest& request, Target& target);

}  // namespace morph::campaign

#endif  // CAMPAIGN_REDUCTION_REDUCTION_H_
