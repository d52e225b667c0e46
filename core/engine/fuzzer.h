#ifndef CORE_ENGINE_FUZZER_H_
#define CORE_ENGINE_FUZZER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/context.h"
#include "core/engine/pass.h"
#include "core/engine/recording.h"

namespace morph {

class ProfileChecker;

// How the next pass is chosen.
enum class Strategy {
  // A short list, drawn once with its recommendations, runs again and again.
  kLooped,
  // A recommended pass if one is waiting, half of the time, and otherwise any.
  kRandom,
  // Any.
  kSimple,
};

struct FuzzOptions {
  uint64_t seed = 0;
  // If empty, a random half of all passes, and the rest once those find nothing to do.
  std::vector<const Pass*> passes = {};
  Strategy strategy = Strategy::kLooped;
  // By default drawn from the seed: 200 to 1,000, and more for a larger module.
  std::optional<uint32_t> max_steps = {};
  StepChecks checks = {};
  // Valid modules to take functions from. Unlike a Context, a Module has no caches, so any number
  // of threads may share them.
  absl::Span<const Module> donors = {};
  // If it is not null, no step adds what it refuses.
  const ProfileChecker* profile = nullptr;
  // Likewise for WgslVariantsProfile().
  bool keep_within_wgsl = false;
  // The variant may compute something else. It is still valid and defined, and it ends.
  bool mutate = false;
  // Told of each run of a pass, and how many steps it took.
  std::function<void(const Pass&, uint32_t)> on_run = {};
};

// Turns the context into a variant. It stops at the step budget, or when no pass finds anything.
Recording Fuzz(Context& context, const FuzzOptions& options);

}  // namespace morph

#endif  // CORE_ENGINE_FUZZER_H_
