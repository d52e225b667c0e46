#include "core/engine/shrinker/shrinker.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "core/engine/replayer.h"
#include "core/engine/shrinker/culprits.h"
#include "core/engine/shrinker/edits.h"
#include "core/engine/shrinker/trials.h"
#include "core/io/status_macros.h"

namespace morph {
namespace shrinker {
namespace {

// Steps, then words.
using Size = std::pair<size_t, size_t>;

std::optional<Size> SizeOf(const Trials& trials, const Entries& entries) {
  const std::optional<Context> variant = trials.Replay(entries);
  if (!variant) return std::nullopt;
  return Size(entries.size(), variant->module().Write().size());
}

// Makes all the edits that give something smaller for one call, and if that fails, each half.
void TryEdits(Trials& trials, absl::Span<const Edit> edits) {
  Entries entries = trials.best();
  Size size = *SizeOf(trials, entries);
  size_t made = 0;
  for (const Edit& edit : edits) {
    if (trials.IsOver()) return;
    const std::optional<Entries> edited = edit(entries);
    const std::optional<Size> new_size = edited ? SizeOf(trials, *edited) : std::nullopt;
    if (!new_size || *new_size >= size) continue;
    entries = *edited;
    size = *new_size;
    ++made;
  }
  if (made == 0 || trials.Try(entries) || edits.size() == 1) return;
  TryEdits(trials, edits.first(edits.size() / 2));
  TryEdits(trials, edits.subspan(edits.size() / 2));
}

void DropSupport(Trials& trials, const std::set<uint32_t>& culprits) {
  std::vector<Edit> edits;
  for (const Entry& entry : std::views::reverse(trials.best())) {
    if (!culprits.contains(entry.origin)) edits.push_back(DropStep(trials.start(), entry.origin));
  }
  TryEdits(trials, edits);
}

// A culprit was needed beside other steps, and may not be now that they are gone.
void DropCulprits(Trials& trials, const std::set<uint32_t>& culprits) {
  for (uint32_t origin : std::views::reverse(culprits)) {
    TryEdits(trials, {DropStep(trials.start(), origin)});
  }
}

void Simplify(Trials& trials, const std::set<uint32_t>& culprits) {
  for (Entries before; before != trials.best() && !trials.IsOver();) {
    before = trials.best();
    DropSupport(trials, culprits);
    TryEdits(trials, ClearFlags(trials.best()));
    TryEdits(trials, TrimBlocks(trials.start(), trials.best()));
    TryEdits(trials, TrimInstructions(trials.start(), trials.best()));
    TryEdits(trials, ShortenLists(trials.start(), trials.best()));
    if (before == trials.best()) DropCulprits(trials, culprits);
  }
}

Entries AppliedSteps(const proto::TransformationSequence& sequence, const Replayed& replayed) {
  Entries entries;
  auto note = replayed.notes.begin();
  for (int i = 0; i < sequence.transformation_size(); ++i) {
    // The sequence outlives the entries.
    const std::shared_ptr<const Step> step = Unwrap(sequence.transformation(i));
    Entry entry = {Kind::Of(*step), step, static_cast<uint32_t>(i), {}};
    bool was_applied = true;
    if (note != replayed.notes.end() && note->number == entry.origin + 1) {
      entry.excuse = note->verdict.reason();
      was_applied = note++->was_applied;
    }
    if (was_applied) entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace
}  // namespace shrinker

absl::StatusOr<Shrunk> Shrink(const Context& original,
                              const proto::TransformationSequence& sequence,
                              const InterestingnessTest& test, const ShrinkOptions& options) {
  Context start = original;
  MORPH_ASSIGN_OR_RETURN(const Replayed replayed,
                         Replay(start, sequence, {.skip_unproven = options.skip_unproven}));
  MORPH_RETURN_IF_ERROR(CheckSomeApplied(replayed));
  // A new copy, since assigning would keep the room of the full variant.
  start = Context(original);
  start.StartOverflowIdsAt(replayed.first_overflow_id);
  shrinker::Trials trials(start, shrinker::AppliedSteps(sequence, replayed), test, options);
  MORPH_RETURN_IF_ERROR(trials.CheckEnds());
  shrinker::Simplify(trials, shrinker::IsolateCulprits(trials));

  Shrunk shrunk = {.steps = Recording(),
                   .first_overflow_id = replayed.first_overflow_id,
                   .calls = trials.calls(),
                   .interruption = trials.interruption()};
  Context context = start;
  for (const shrinker::Entry& entry : trials.best()) {
    shrunk.origins.push_back(entry.origin);
    shrunk.steps.Apply(context, *entry.kind, *entry.step, entry.kind->Check(context, *entry.step),
                       shrunk.origins.size());
  }
  shrunk.words = context.module().Write();
  return shrunk;
}

}  // namespace morph
