#ifndef CORE_ENGINE_SHRINKER_TIMELINE_H_
#define CORE_ENGINE_SHRINKER_TIMELINE_H_

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/context.h"
#include "core/engine/shrinker/entry.h"

namespace morph::shrinker {

// Positions in a timeline.
using Selection = std::set<size_t>;

// Steps that all apply in turn, with checkpoints along them and the dependencies between them.
class Timeline {
 public:
  // `start` outlives this.
  Timeline(const Context& start, Entries entries);

  const Entries& entries() const { return entries_; }
  size_t size() const { return entries_.size(); }

  // The goals and the later steps that they need, if the first `prefix` steps are all applied.
  // `hints` are steps that are likely to be needed.
  Selection WithSupport(size_t prefix, const Selection& goals, const Selection& hints = {}) const;
  // Adds the step and those that define its ids, from `prefix` on. That is most of what it needs.
  void AddWithDefiners(size_t position, size_t prefix, Selection& selection) const;

  // The first `prefix` steps and the selected ones.
  Entries Pick(size_t prefix, const Selection& selection) const;

 private:
  // Drops every other checkpoint.
  void DoubleStride();
  // Makes the context what the first `count` steps give.
  void Restore(size_t count, Context& context) const;
  // The first selected step up to `last` that does not apply after the first `prefix`, which give
  // `context`.
  std::optional<size_t> FirstFailure(Context& context, size_t prefix, const Selection& selection,
                                     size_t last) const;

  const Context& start_;
  Entries entries_;
  size_t stride_;
  // After stride_ steps, 2 * stride_ and so on.
  std::vector<Context> checkpoints_;
  // For each step, the earlier ones whose fresh ids it mentions.
  std::vector<std::vector<size_t>> definers_;
};

}  // namespace morph::shrinker

#endif  // CORE_ENGINE_SHRINKER_TIMELINE_H_
