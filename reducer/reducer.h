// Makes a valid module smaller while a test stays interesting. See docs/reducing.md.
//
// It keeps no state, so threads may call it at once, and the same answers from the test give the
// same calls and the same result. Link //reductions to get the reductions.

#ifndef REDUCER_REDUCER_H_
#define REDUCER_REDUCER_H_

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/ir/validator.h"

namespace morph {

// Whether the module is interesting. It is valid, and the test sees no module twice. An error ends
// the reduction.
using ModuleTest = std::function<absl::StatusOr<bool>(absl::Span<const uint32_t>)>;

// By the id of a scalar or vector, the bits that each of its components held in a run.
using RunValues = std::map<uint32_t, std::vector<uint64_t>>;

struct ReduceOptions {
  // What the input and every candidate are valid for.
  Target target = {};
  // Calls of the test, besides the two on the input and on an empty shader.
  uint32_t max_calls = 2500;
  // Leaves those two calls out, for a caller that knows the input to be interesting.
  bool trusts_input = false;
  // Leaves out the second, for a fault that may need no code at all.
  bool allows_empty = false;
  // If not 0, the id of the only function that may change.
  uint32_t only_function = 0;
  // For a wrong result: runs a module that the test has found interesting on the reference. Values
  // and branches are then first replaced by what they were in that run, which keeps the result.
  std::function<RunValues(absl::Span<const uint32_t>)> values_of = {};
  // Asked before each candidate is made.
  std::function<bool()> should_stop = {};
  // Told before each call.
  std::function<void(uint32_t instructions_left, uint32_t calls)> on_progress = {};
};

struct Reduced {
  // The smallest interesting module, which is the input if no other was.
  std::vector<uint32_t> words;
  uint32_t calls = 0;
  // Why it ended early: ResourceExhausted at `max_calls`, Cancelled, or the test's error.
  absl::Status interruption;
};

// The error is InvalidArgument if the input is not valid or lacks `only_function`, NotFound if it
// is not interesting, and AlreadyExists if an empty shader is.
absl::StatusOr<Reduced> Reduce(absl::Span<const uint32_t> words, const ModuleTest& test,
                               const ReduceOptions& options = {});

// Of a valid module, counting every one.
uint32_t InstructionCount(absl::Span<const uint32_t> words);

}  // namespace morph

#endif  // REDUCER_REDUCER_H_
