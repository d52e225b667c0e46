// Drops and simplifies steps while a test stays interesting. Every module that the test sees is a
// variant as sound as the full one, and it sees none twice.

#ifndef CORE_ENGINE_SHRINKER_SHRINKER_H_
#define CORE_ENGINE_SHRINKER_SHRINKER_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/context.h"
#include "core/engine/recording.h"
#include "proto/transformation.pb.h"

namespace morph {

// Whether the module is interesting. An error ends the shrinking.
using InterestingnessTest = std::function<absl::StatusOr<bool>(absl::Span<const uint32_t>)>;

struct ShrinkOptions {
  // Calls of the test, besides the two on the full variant and the original.
  uint32_t max_calls = 1000;
  bool skip_unproven = false;
  // Leaves those two calls out, for a caller that has made them.
  bool trusts_ends = false;
  // Asked between replays, so that long work without a call can be ended too.
  std::function<bool()> should_stop = {};
  // Told before each call.
  std::function<void(uint32_t steps_left, uint32_t calls)> on_progress = {};
};

struct Shrunk {
  std::vector<uint32_t> words;
  Recording steps;
  // Where each step stood in the full sequence, from 0.
  std::vector<uint32_t> origins;
  // For the sequence's provenance.
  Id first_overflow_id = 0;
  uint32_t calls = 0;
  // Why it ended early: ResourceExhausted at `max_calls`, Cancelled, or the test's error.
  absl::Status interruption;
};

// The error is FailedPrecondition if no step applies, NotFound if the full variant is not
// interesting, and AlreadyExists if the original is.
absl::StatusOr<Shrunk> Shrink(const Context& original,
                              const proto::TransformationSequence& sequence,
                              const InterestingnessTest& test, const ShrinkOptions& options = {});

}  // namespace morph

#endif  // CORE_ENGINE_SHRINKER_SHRINKER_H_
