#ifndef CORE_ENGINE_SHRINKER_TRIALS_H_
#define CORE_ENGINE_SHRINKER_TRIALS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/context.h"
#include "core/engine/shrinker/entry.h"
#include "core/engine/shrinker/shrinker.h"

namespace morph::shrinker {

// The calls of the test, and the last interesting steps.
class Trials {
 public:
  // The arguments outlive this.
  Trials(const Context& start, Entries all, const InterestingnessTest& test,
         const ShrinkOptions& options);

  // That the full variant is interesting and the original is not.
  absl::Status CheckEnds();

  // If the steps all apply and are interesting, they become the best.
  bool Try(const Entries& entries);
  // Nothing unless they all apply.
  std::optional<Context> Replay(const Entries& entries) const;

  const Context& start() const { return start_; }
  const Entries& best() const { return best_; }
  uint32_t calls() const { return calls_; }
  // From then on Try fails.
  bool IsOver();
  const absl::Status& interruption() const { return interruption_; }

 private:
  absl::StatusOr<bool> Call(const std::vector<uint32_t>& words);

  const Context& start_;
  const InterestingnessTest& test_;
  const ShrinkOptions& options_;
  Entries best_;
  // By a hash of the module without its header.
  absl::flat_hash_map<size_t, bool> answers_;
  uint32_t calls_ = 0;
  uint32_t calls_on_ends_ = 0;
  absl::Status interruption_;
};

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_TRIALS_H_
