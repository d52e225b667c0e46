// Takes one numbered test from its source through the targets and the oracles to its symptoms.

#ifndef CAMPAIGN_TESTER_H_
#define CAMPAIGN_TESTER_H_

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "campaign/oracles/baseline.h"
#include "campaign/reduction/reduction.h"
#include "campaign/sources/sources.h"
#include "campaign/targets/target.h"
#include "generator/tally.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

// One thread's, in the summary's order.
using Targets = std::vector<Target>;

struct TestResult {
  struct OnTarget {
    // Of the test's original. It is counted only with the first of its variants.
    proto::Summary::OriginalRecord original = {};
    std::optional<proto::Bucket> symptom_of_original = {};

    Judgement::Reach reach = Judgement::Reach::kNotGiven;
    std::string shortfall = {};
    // Only a program has several.
    std::vector<proto::Bucket> symptoms = {};
  };

  // Nothing for a program.
  std::optional<size_t> original = {};
  std::vector<OnTarget> targets = {};
  std::set<std::string_view> passes = {};
  std::vector<generator::ProbeNote> probes = {};
  // A device has gone for good, so the campaign must stop.
  absl::Status stop = {};
};

// Adds the result of the shard's next test.
void Count(const TestResult& result, proto::Summary& summary);

// Threads may share one.
class Tester {
 public:
  Tester(const Sources& sources, const proto::Summary& settings, bool continues_after_device_loss);

  absl::StatusOr<Targets> MakeTargets();

  // Whether any target takes programs, or the variants of any original, starting with this test's.
  // A target that takes no variants, or no programs when there are no originals, and has no finding
  // to show for that, is set up wrongly, which is an error.
  absl::StatusOr<bool> CheckTargets(uint64_t number, Targets& targets);

  absl::StatusOr<TestResult> Run(uint64_t number, Targets& targets);

  // Makes the member's test again.
  absl::StatusOr<ReductionRequest> RequestFor(const proto::Bucket& bucket,
                                              const proto::Bucket::Member& member,
                                              Targets& targets);

 private:
  struct KnownBaseline {
    std::mutex mutex;
    std::optional<Baseline> baseline;
    UsualLines usual_lines;
  };

  struct KnownOptions {
    std::once_flag once;
    absl::StatusOr<SourceOptions> options;
  };
  // Targets share a test if the sources would make the same for each.
  struct MadeTest {
    Test test;
    const SourceOptions* options;
  };

  absl::StatusOr<const SourceOptions*> OptionsFor(size_t target, const Targets& targets);
  // Programs come after the last original, and have the empty shader for theirs.
  size_t OriginalOf(uint64_t number) const;
  Test OriginalAt(size_t original, const SourceOptions& options) const;
  std::string NameAt(size_t original) const;
  absl::StatusOr<const KnownBaseline*> BaselineOf(size_t original, size_t target, Targets& targets);
  absl::StatusOr<bool> CheckTarget(uint64_t number, size_t target, Targets& targets);
  // `made` is the test of the target before, if there was one.
  absl::Status RunOn(size_t target, uint64_t number, Targets& targets,
                     std::optional<MadeTest>& made, TestResult::OnTarget& result);

  const Sources& sources_;
  std::vector<proto::CampaignTarget> named_;
  const Limits limits_;
  const bool has_program_size_;
  // One for each target, or none if a lost device does not stop it.
  std::vector<std::atomic<bool>> has_lost_device_;
  // By target.
  std::vector<KnownOptions> options_;
  // By original, then by target.
  std::vector<KnownBaseline> baselines_;
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_TESTER_H_
