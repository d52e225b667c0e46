#include "core/engine/shrinker/timeline.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"

namespace morph::shrinker {
namespace {

// A context takes some 50 bytes for each.
size_t WordsAndIds(const Context& context) {
  return context.module().Write().size() + context.module().id_bound();
}

// Checkpoints may hold some 25 MB, or if that is more, twice what the variant does.
bool HasRoomFor(const Context& variant, absl::Span<const Context> checkpoints) {
  const size_t size = WordsAndIds(variant);
  // Variants grow, so none of the checkpoints is much larger.
  return (checkpoints.size() + 1) * size <= std::max(size_t{1} << 19, 2 * size);
}

}  // namespace

Timeline::Timeline(const Context& start, Entries entries)
    : start_(start), entries_(std::move(entries)), stride_(std::max<size_t>(16, size() / 32)) {
  Context context = start;
  absl::flat_hash_map<Id, size_t> definer_of;
  for (size_t i = 0; i < size(); ++i) {
    const Entry& entry = entries_[i];
    entry.kind->Apply(context, *entry.step);
    std::vector<size_t>& definers = definers_.emplace_back();
    for (Id id : MentionedIds(entry)) {
      if (const auto found = definer_of.find(id); found != definer_of.end()) {
        definers.push_back(found->second);
      }
    }
    for (Id id : FreshIds(entry)) definer_of[id] = i;
    if ((i + 1) % stride_ == 0 && !HasRoomFor(context, checkpoints_)) DoubleStride();
    if ((i + 1) % stride_ == 0) checkpoints_.push_back(context);
  }
}

void Timeline::DoubleStride() {
  std::vector<Context> kept;
  for (size_t i = 1; i < checkpoints_.size(); i += 2) kept.push_back(std::move(checkpoints_[i]));
  checkpoints_ = std::move(kept);
  stride_ *= 2;
}

void Timeline::Restore(size_t count, Context& context) const {
  context = count < stride_ ? start_ : checkpoints_[count / stride_ - 1];
  for (size_t i = count - count % stride_; i < count; ++i) {
    entries_[i].kind->Apply(context, *entries_[i].step);
  }
}

std::optional<size_t> Timeline::FirstFailure(Context& context, size_t prefix,
                                             const Selection& selection, size_t last) const {
  for (auto i = selection.lower_bound(prefix); i != selection.end() && *i <= last; ++i) {
    const Entry& entry = entries_[*i];
    if (!Applies(context, entry)) return *i;
    entry.kind->Apply(context, *entry.step);
  }
  return std::nullopt;
}

void Timeline::AddWithDefiners(size_t position, size_t prefix, Selection& selection) const {
  for (std::vector<size_t> waiting = {position}; !waiting.empty();) {
    const size_t next = waiting.back();
    waiting.pop_back();
    if (next < prefix || !selection.insert(next).second) continue;
    waiting.insert(waiting.end(), definers_[next].begin(), definers_[next].end());
  }
}

Selection Timeline::WithSupport(size_t prefix, const Selection& goals,
                                const Selection& hints) const {
  Selection selection;
  for (size_t goal : goals) AddWithDefiners(goal, prefix, selection);
  selection.insert(hints.lower_bound(prefix), hints.end());
  Context base = start_;
  Restore(prefix, base);
  // Assigning to it keeps the room that its tables have grown to.
  Context trial = base;
  const auto first_failure = [&] {
    trial = base;
    return FirstFailure(trial, prefix, selection, size());
  };
  // Facts, unnamed constants and the shape of the code leave no trace in a message. A step applies
  // after all that came before it, so bisection finds the last one that it misses.
  while (const std::optional<size_t> failure = first_failure()) {
    size_t too_few = prefix;
    for (size_t enough = *failure; enough - too_few > 1;) {
      const size_t middle = (too_few + enough) / 2;
      Restore(middle, trial);
      (FirstFailure(trial, middle, selection, *failure) ? too_few : enough) = middle;
    }
    AddWithDefiners(too_few, prefix, selection);
  }
  for (size_t position : std::vector(selection.rbegin(), selection.rend())) {
    if (goals.contains(position)) continue;
    selection.erase(position);
    if (first_failure()) selection.insert(position);
  }
  return selection;
}

Entries Timeline::Pick(size_t prefix, const Selection& selection) const {
  Entries picked;
  for (size_t i = 0; i < size(); ++i) {
    if (i < prefix || selection.contains(i)) picked.push_back(entries_[i]);
  }
  return picked;
}

}  // namespace morph::shrinker
