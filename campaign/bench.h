#ifndef CAMPAIGN_BENCH_H_
#define CAMPAIGN_BENCH_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/judge.h"
#include "campaign/subject.h"
#include "campaign/variant.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// One thread's, with one for each target.
using Compilers = std::vector<std::unique_ptr<Compiler>>;

// What became of one variant.
struct Trial {
  struct OnTarget {
    bool was_given = false;
    Flags flags = {};
    // The original's, and then the variant's.
    std::vector<Symptom> symptoms = {};
  };

  std::vector<OnTarget> targets;
  std::set<std::string_view> passes;
};

// Makes each numbered variant, and gives it to the targets. Threads may share one.
class Bench {
 public:
  Bench(const Subjects& subjects, const FuzzOptions& fuzz, const proto::Summary& settings);

  // That each target takes some original.
  absl::Status CheckTargets(const Compilers& compilers);

  absl::StatusOr<Trial> Try(uint64_t number, const Compilers& compilers);
  Variant VariantOf(uint64_t number) const;
  // With its usual flags, and its baseline for that variant's original.
  absl::StatusOr<Judge> JudgeOf(uint64_t number, size_t target, const Compilers& compilers) {
    return JudgeFor(SubjectOf(number), target, compilers);
  }

 private:
  struct KnownBaseline {
    std::once_flag once;
    absl::Status status;
    std::shared_ptr<const Baseline> baseline;
  };

  size_t SubjectOf(uint64_t number) const;
  absl::StatusOr<Judge> JudgeFor(size_t subject, size_t target, const Compilers& compilers);
  absl::Status CheckTarget(size_t target, const Compilers& compilers);

  const Subjects& subjects_;
  const FuzzOptions& fuzz_;
  const proto::Summary settings_;
  // The subjects, shuffled, so that a short campaign samples all of a large folder.
  std::vector<size_t> order_;
  // By subject, then by target.
  std::vector<KnownBaseline> baselines_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_BENCH_H_
