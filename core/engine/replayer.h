#ifndef CORE_ENGINE_REPLAYER_H_
#define CORE_ENGINE_REPLAYER_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/context.h"
#include "core/engine/recording.h"
#include "core/verdict.h"
#include "proto/transformation.pb.h"

namespace morph {

struct ReplayOptions {
  // The first N steps, or if negative all but the last -N, or if 0 all.
  int64_t range = 0;
  // But for mutations, if the sequence allows those.
  bool skip_unproven = false;
  StepChecks checks = {};
};

// A step that was not plainly applicable.
struct StepNote {
  // From 1.
  uint32_t number;
  std::string_view kind;
  Verdict verdict;
  bool was_applied;
};

struct Replayed {
  Recording applied;
  std::vector<StepNote> notes;
  Id first_overflow_id = 0;
};

// The message inside the oneof, or null if it is empty, unknown or damaged. It may point into the
// argument.
std::shared_ptr<const Step> Unwrap(const proto::Transformation& transformation);

// Applies those steps that can be. If a step in range is of a kind that this program lacks, that is
// an error, which names it, and nothing is applied.
absl::StatusOr<Replayed> Replay(Context& context, const proto::TransformationSequence& sequence,
                                const ReplayOptions& options = {});

// FailedPrecondition if it tried steps and applied none, as it does on the wrong module.
absl::Status CheckSomeApplied(const Replayed& replayed);

}  // namespace morph

#endif  // CORE_ENGINE_REPLAYER_H_
