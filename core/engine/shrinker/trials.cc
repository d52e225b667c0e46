#include "core/engine/shrinker/trials.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "core/io/status_macros.h"

namespace morph::shrinker {
namespace {

size_t HashOf(absl::Span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  return absl::HashOf(words.subspan(kHeaderWords));
}

}  // namespace

Trials::Trials(const Context& start, Entries all, const InterestingnessTest& test,
               const ShrinkOptions& options)
    : start_(start), test_(test), options_(options), best_(std::move(all)) {}

absl::Status Trials::CheckEnds() {
  const std::vector<uint32_t> full = Replay(best_)->module().Write();
  const std::vector<uint32_t> original = start_.module().Write();
  if (options_.trusts_ends) {
    answers_[HashOf(full)] = true;
    answers_.try_emplace(HashOf(original), false);
  }
  MORPH_ASSIGN_OR_RETURN(const bool is_full_interesting, Call(full));
  if (!is_full_interesting) return absl::NotFoundError("the full variant is not interesting");
  MORPH_ASSIGN_OR_RETURN(const bool is_original_interesting, Call(original));
  if (is_original_interesting) return absl::AlreadyExistsError("the original is interesting too");
  calls_on_ends_ = calls_;
  return absl::OkStatus();
}

absl::StatusOr<bool> Trials::Call(const std::vector<uint32_t>& words) {
  const size_t hash = HashOf(words);
  if (const auto known = answers_.find(hash); known != answers_.end()) return known->second;
  if (options_.on_progress) options_.on_progress(best_.size(), calls_);
  ++calls_;
  MORPH_ASSIGN_OR_RETURN(const bool is_interesting, test_(words));
  return answers_[hash] = is_interesting;
}

std::optional<Context> Trials::Replay(const Entries& entries) const {
  Context context = start_;
  for (const Entry& entry : entries) {
    if (!Applies(context, entry)) return std::nullopt;
    entry.kind->Apply(context, *entry.step);
  }
  return context;
}

bool Trials::Try(const Entries& entries) {
  if (IsOver()) return false;
  std::optional<Context> variant = Replay(entries);
  if (!variant) return false;
  const std::vector<uint32_t> words = variant->module().Write();
  // The test may need the room.
  variant.reset();
  if (!answers_.contains(HashOf(words)) && calls_ - calls_on_ends_ >= options_.max_calls) {
    interruption_ = absl::ResourceExhaustedError("the step limit was reached");
    return false;
  }
  const absl::StatusOr<bool> is_interesting = Call(words);
  interruption_ = is_interesting.status();
  if (!is_interesting.value_or(false)) return false;
  best_ = entries;
  return true;
}

bool Trials::IsOver() {
  if (options_.should_stop && options_.should_stop()) {
    interruption_.Update(absl::CancelledError("interrupted"));
  }
  return !interruption_.ok();
}

}  // namespace morph::shrinker
