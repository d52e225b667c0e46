#include "reducer/candidates.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "glog/logging.h"
#include "reducer/aliasing.h"

namespace morph {
namespace {

Cost CostOf(const Listing& listing) {
  constexpr uint64_t kDeclaration = 8, kCode = 64;
  Cost cost = {0, 0};
  bool is_code = false;
  for (const NewInst& inst : listing) {
    is_code = is_code || inst.opcode == Op::OpFunction;
    cost.first += (is_code ? kCode : kDeclaration) + inst.operands.size();
    for (Operand operand : inst.operands) {
      if (operand.kind != WordKind::kId) cost.second += std::bit_width(operand.value);
    }
  }
  return cost;
}

size_t HashOf(absl::Span<const uint32_t> words) { return absl::HashOf(words); }

}  // namespace

Candidates::Candidates(absl::Span<const uint32_t> words, absl::Span<const uint32_t> rejected,
                       const ModuleTest& test, const ReduceOptions& options)
    : test_(test), options_(options), asked_({HashOf(words), HashOf(rejected)}) {
  current_.words.assign(words.begin(), words.end());
  const Module module = Module::Parse(words).value();
  smallest_ = From(ListingOf(module), module.id_bound());
  MoveTo(smallest_);
}

absl::Span<const uint64_t> Candidates::KnownValue(Id id) {
  if (!options_.values_of) return {};
  if (!values_) values_ = options_.values_of(current_.words);
  const auto found = values_->find(id);
  return found == values_->end() ? absl::Span<const uint64_t>() : found->second;
}

Candidate Candidates::From(const Listing& listing, Id least_bound) const {
  std::vector<size_t> parts;
  for (const NewInst& inst : listing) parts.push_back(absl::HashOf(inst.result, ContentsKey(inst)));
  std::ranges::sort(parts);
  return {WordsOf(listing, current_.words, least_bound), CostOf(listing),
          HashOf(WordsOf(Renumbered(listing), current_.words, 1)), std::move(parts)};
}

std::optional<Candidate> Candidates::Make(absl::Span<const Opportunity> opportunities) {
  if (!is_over() && options_.should_stop && options_.should_stop()) {
    interruption_ = absl::CancelledError("interrupted");
  }
  if (is_over()) return std::nullopt;
  Draft draft(*base_);
  for (const Opportunity& opportunity : opportunities) opportunity.edit(draft);
  if (options_.only_function != 0) {
    for (Inst inst : base_->module.instructions()) {
      if (inst.function().id() != options_.only_function) draft.Keep(inst);
    }
    draft.Keep(base_->module.def(options_.only_function));
  }
  Candidate candidate = From(std::move(draft).Finish(), base_->module.id_bound());
  if (candidate.cost >= current_.cost || invalid_.contains(candidate.fingerprint)) {
    return std::nullopt;
  }
  if (valid_.contains(candidate.fingerprint)) return candidate;
  absl::Status status = Validate(candidate.words, options_.target);
  if (status.ok() && !may_alias_ && MayAliasUndeclared(Module::Parse(candidate.words).value())) {
    status = absl::InvalidArgumentError("pointers may alias, and are not Aliased");
  }
  if (!status.ok()) {
    VLOG(2) << "invalid: " << status.message();
    invalid_.insert(candidate.fingerprint);
    return std::nullopt;
  }
  valid_.insert(candidate.fingerprint);
  return candidate;
}

bool Candidates::Ask(const std::vector<uint32_t>& words) {
  if (calls_ >= options_.max_calls || !asked_.insert(HashOf(words)).second) return false;
  if (options_.on_progress) options_.on_progress(InstructionCount(current_.words), calls_);
  ++calls_;
  const absl::StatusOr<bool> answer = test_(words);
  if (!answer.ok()) interruption_ = answer.status();
  VLOG(1) << "call " << calls_ << ": " << InstructionCount(words) << " instructions, "
          << (answer.value_or(false) ? "interesting" : "not interesting");
  return answer.value_or(false);
}

bool Candidates::Take(const Candidate& candidate) {
  if (is_over() || !tried_.insert(candidate.fingerprint).second) return false;
  const auto includes_it = [&](const std::vector<size_t>& parts) {
    return std::ranges::includes(parts, candidate.parts);
  };
  if (std::ranges::any_of(failures_, includes_it)) return false;
  if (calls_ >= options_.max_calls) {
    interruption_ = absl::ResourceExhaustedError(
        absl::StrCat("the limit of ", options_.max_calls, " calls is reached"));
  }
  if (!Ask(candidate.words)) {
    constexpr size_t kMostFailures = 64;
    if (failures_.size() == kMostFailures) failures_.pop_front();
    failures_.push_back(candidate.parts);
    return false;
  }
  MoveTo(candidate);
  return true;
}

void Candidates::MoveTo(const Candidate& candidate) {
  current_ = candidate;
  if (InstructionCount(current_.words) <= InstructionCount(smallest_.words)) smallest_ = current_;
  base_ = std::make_unique<DraftBase>(Module::Parse(current_.words).value());
  values_.reset();
  const bool did_alias = std::exchange(may_alias_, MayAliasUndeclared(base_->module));
  if (did_alias && !may_alias_) valid_.clear();
}

void Candidates::Renumber() {
  if (is_over() || options_.only_function != 0) return;
  const Candidate candidate = From(Renumbered(ListingOf(base_->module)), 1);
  if (Validate(candidate.words, options_.target).ok() && Ask(candidate.words)) MoveTo(candidate);
}

Reduced Candidates::Finish() && {
  MoveTo(smallest_);
  Renumber();
  return {current_.words, calls_, interruption_};
}

}  // namespace morph
