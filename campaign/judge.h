// Gives a module to a compiler, and decides whether anything is wrong and who is to blame.

#ifndef CAMPAIGN_JUDGE_H_
#define CAMPAIGN_JUDGE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "campaign/signature.h"
#include "campaign/subject.h"
#include "campaign/targets/compiler.h"
#include "proto/campaign.pb.h"

namespace morph::campaign {

struct Symptom {
  // Hangs and wrong results have no message to tell them apart by.
  bool has_signature() const { return !gist.signature.empty(); }
  bool IsLike(const Symptom& other) const {
    return standing == other.standing && verdict == other.verdict &&
           gist.signature == other.gist.signature;
  }

  // CONFIRMED here means that the compiler is to blame if it happens again.
  proto::Standing standing;
  proto::Failure verdict;
  Gist gist;
  // What it printed, or the values that differ.
  std::string details;
};

struct Examination {
  bool is_unsupported = false;
  std::optional<Symptom> symptom = {};
  // With the outcome of interpreting what was emitted, if that was done.
  Response response = {};
};

// What a compiler makes of an original, and so how far its variants can be judged.
struct Baseline {
  enum class Depth {
    kNone,
    // A driver is given no work, and what is emitted is not run.
    kCompiling,
    // The interpreter lacks something, so a driver is compared only with itself.
    kRunningUnjudged,
    kRunning,
  };

  Depth depth = Depth::kNone;
  std::optional<Symptom> failure = {};
  // For kRunningUnjudged.
  Outcome own_result = {};
};

struct Judge {
  // Sets `baseline`.
  absl::Status ExamineOriginal();
  absl::StatusOr<Examination> Examine(absl::Span<const uint32_t> words) const;
  // What a valid variant should give.
  Reference ReferenceFor(absl::Span<const uint32_t> words) const;

  Compiler& compiler;
  const Subject& subject;
  Flags flags;
  Limits limits;
  // Variants may compute something else than the original, so each is its own reference.
  bool mutate = false;
  std::shared_ptr<const Baseline> baseline = {};
};

}  // namespace morph::campaign

#endif  // CAMPAIGN_JUDGE_H_
