// The module that is being reduced, and the way from a candidate to the test.

#ifndef REDUCER_CANDIDATES_H_
#define REDUCER_CANDIDATES_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "reducer/reducer.h"
#include "reducer/reduction.h"

namespace morph {

// Falls with every candidate that is taken, so reduction ends. Code counts for more than
// declarations, so that a constant may replace an instruction. Smaller literals break ties.
using Cost = std::pair<uint64_t, uint64_t>;

struct Candidate {
  std::vector<uint32_t> words;
  Cost cost;
  // The same for modules that differ only in their ids.
  size_t fingerprint;
  // A hash of each instruction, sorted.
  std::vector<size_t> parts;
};

class Candidates {
 public:
  // The module is valid and interesting. `rejected` is one that the test has seen, or is empty.
  Candidates(absl::Span<const uint32_t> words, absl::Span<const uint32_t> rejected,
             const ModuleTest& test, const ReduceOptions& options);

  const DraftBase& base() const { return *base_; }
  absl::Span<const uint64_t> KnownValue(Id id);
  // Whether a budget is spent or the test has failed. Nothing is made or taken after that.
  bool is_over() const { return !interruption_.ok(); }

  // Nothing unless it is simpler than the current module, and valid.
  std::optional<Candidate> Make(absl::Span<const Opportunity> opportunities);
  // Whether it is interesting, and so has become the current module. One that is only a part of a
  // module that was not is taken to be no better, at no call.
  bool Take(const Candidate& candidate);
  // Takes the current module with its ids counted from 1, if that is interesting.
  void Renumber();

  // The module with the fewest instructions, renumbered if that is interesting.
  Reduced Finish() &&;

 private:
  Candidate From(const Listing& listing, Id least_bound) const;
  bool Ask(const std::vector<uint32_t>& words);
  void MoveTo(const Candidate& candidate);

  const ModuleTest& test_;
  const ReduceOptions& options_;
  Candidate current_, smallest_;
  std::unique_ptr<DraftBase> base_;
  std::optional<RunValues> values_;
  // Once the current module keeps to the rule of aliasing.h, so must every candidate.
  bool may_alias_ = false;
  // Fingerprints of what was valid, and of what was not.
  absl::flat_hash_set<size_t> valid_, invalid_;
  // Fingerprints, and hashes of the very words.
  absl::flat_hash_set<size_t> tried_, asked_;
  // The parts of the latest candidates that were not interesting.
  std::deque<std::vector<size_t>> failures_;
  uint32_t calls_ = 0;
  absl::Status interruption_;
};

}  // namespace morph

#endif  // REDUCER_CANDIDATES_H_
