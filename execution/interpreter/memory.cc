#include "execution/interpreter/memory.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "execution/format.h"
#include "execution/interpreter/address_bits.h"
#include "execution/interpreter/halt.h"

namespace morph::interpreter {
namespace {

static_assert(std::endian::native == std::endian::little);

AtomicKind Combine(AtomicKind earlier, AtomicKind kind) {
  return earlier == AtomicKind::kNone || earlier == kind ? kind : AtomicKind::kOrderDependent;
}

}  // namespace

Memory::Memory(Description description, Bytes bytes, Budget& budget, Ordering& ordering)
    : description_(std::move(description)),
      grain_shift_(std::countr_zero(description_.grain)),
      bytes_(std::move(bytes)),
      budget_(&budget),
      ordering_(&ordering) {}

Cell Memory::Peek(uint32_t offset, uint32_t size) const {
  Cell cell = {.doubts = FragileIf(is_fragile_)};
  if (size == 4) {
    // The common size, as a constant, saves a call.
    uint32_t word = 0;
    std::memcpy(&word, &bytes_[offset], sizeof(word));
    cell.bits = word;
  } else {
    std::memcpy(&cell.bits, &bytes_[offset], size);
  }
  // Most memory holds only what is certain.
  if (cell.doubts == 0 && unwritten_doubts_ == 0 && shadows_.empty()) return cell;
  return WithShadows(cell, offset, size);
}

Cell Memory::WithShadows(Cell cell, uint32_t offset, uint32_t size) const {
  const uint32_t first = FirstGrain(offset);
  bool is_as_written = false;
  for (uint32_t grain = first; grain <= LastGrain(offset, size); ++grain) {
    const Shadow* shadow = shadows_.Find(grain);
    if (shadow == nullptr || !shadow->is_written) {
      cell.doubts |= unwritten_doubts_;
      is_as_written = false;
      continue;
    }
    if (grain == first) {
      cell.error = shadow->error;
      cell.expression = shadow->expression;
    }
    is_as_written = grain == first ? shadow->size == size : is_as_written && shadow->size == 0;
    cell.doubts |= shadow->doubts;
  }
  if (cell.doubts == 0) return is_as_written ? cell : Cell{cell.bits};
  if (!is_as_written && size == 8 && (cell.doubts & kAddressBits) && description_.grain <= 4) {
    return JoinHalves(Peek(offset, 4), Peek(offset + 4, 4));
  }
  // Part of a float is not within any error of anything.
  if (!is_as_written) cell = WithOrigin(Result(cell.bits, BitDoubts(cell.doubts)), OriginOf(cell));
  return cell.doubts & kUndefined ? cell : WithOrigin(cell, fragile_origin_);
}

void Memory::Poke(uint32_t offset, uint32_t size, const Cell& value) {
  if (size == 4) {
    std::memcpy(&bytes_[offset], &value.bits, 4);
  } else {
    std::memcpy(&bytes_[offset], &value.bits, size);
  }
  // A driver may forward a sum that is stored to the next load, and then regroup it.
  if (value.doubts == 0 && value.expression.reach == 0 && unwritten_doubts_ == 0 &&
      shadows_.empty()) {
    return;
  }
  // A shader may read an address as two words.
  if (size == 8 && MarkOf(value).part == AddressMark::kWhole && description_.grain <= 4) {
    const auto [low, high] = HalvesOf(value);
    Poke(offset, 4, low);
    return Poke(offset + 4, 4, high);
  }
  const semantics::Expression expression = WithOrigin(value, ordering_->cause).expression;
  const uint32_t first = FirstGrain(offset);
  for (uint32_t grain = first; grain <= LastGrain(offset, size); ++grain) {
    shadows_.Get(grain, *budget_) = {value.error, value.doubts, expression,
                                     static_cast<uint8_t>(grain == first ? size : 0), true};
  }
}

inline void Memory::RequireBefore(const Accesses& earlier, const char* what, const Agent& agent,
                                  uint32_t offset) {
  if (!earlier.HappenBefore(agent, description_.kind)) [[unlikely]] {
    Conflict(earlier, what, agent, offset);
  }
}

void Memory::RequireWithinReach(const Accesses& earlier, Reach reach, const Agent& agent,
                                uint32_t offset) {
  if (!earlier.AreWithin(reach, agent)) {
    RequireBefore(earlier, "an atomic, outside the scope of one of them,", agent, offset);
  }
}

void Memory::Conflict(const Accesses& earlier, const char* what, const Agent& agent,
                      uint32_t offset) {
  ordering_->RequireOneAfterAnother();
  if (ordering_->has_released && ordering_->may_have_acquired) {
    MakeFragile();
    return;
  }
  const bool has_layout = description_.grain <= 4;
  DataRace(absl::StrCat(has_layout ? "byte " : "scalar ", has_layout ? offset : FirstGrain(offset),
                        " of ", name(), " with ", what, " by ",
                        ordering_->name_of(earlier.OtherThan(agent))));
}

Cell Memory::Load(uint32_t offset, uint32_t size, const Agent& agent) {
  if (!description_.is_writable) return Peek(offset, size);
  for (uint32_t grain = FirstGrain(offset); grain <= LastGrain(offset, size); ++grain) {
    History& history = histories_.Get(grain, *budget_);
    RequireBefore(history.atomic_writes, "an atomic write", agent, offset);
    // Whatever races with a read of one's own write races with that write too.
    if (history.writes.AreOnlyBy(agent) && history.writes.time() == agent.now) continue;
    RequireBefore(history.writes, "a write", agent, offset);
    history.reads.Add(agent, description_.kind);
  }
  return Peek(offset, size);
}

void Memory::RequireWritesBefore(uint32_t offset, uint32_t size, const Agent& agent) {
  for (uint32_t grain = FirstGrain(offset); grain <= LastGrain(offset, size); ++grain) {
    if (const History* history = histories_.Find(grain)) {
      RequireBefore(history->writes, "a write", agent, offset);
    }
  }
}

void Memory::Store(uint32_t offset, uint32_t size, const Cell& value, const Agent& agent) {
  if (!description_.is_writable) BadCase(absl::StrCat(name(), " is not bound for writing"));
  const Cell before = Peek(offset, size);
  // An undefined value is equal to no other, whatever bits stand for it here.
  const bool changes = before.bits != (value.bits & Mask(8 * size)) ||
                       ((before.doubts | value.doubts) & kUndefined) != 0;
  Cell stored = value;
  for (uint32_t grain = FirstGrain(offset); grain <= LastGrain(offset, size); ++grain) {
    History& history = histories_.Get(grain, *budget_);
    RequireBefore(history.reads, "a read", agent, offset);
    RequireBefore(history.atomic_reads, "an atomic", agent, offset);
    RequireBefore(history.atomic_writes, "an atomic write", agent, offset);
    if (history.writes.HappenBefore(agent, description_.kind)) {
      history.writes_agree = !history.writes.AreOnlyBy(agent) || (history.writes_agree && !changes);
    } else if (changes || !history.writes_agree) {
      Conflict(history.writes, "a write", agent, offset);
    } else {
      // Every order of equal writes gives the same result, and real shaders rely on that.
      ordering_->RequireOneAfterAnother();
      ordering_->has_equal_writes = true;
      stored.doubts |= before.doubts;
      stored.error = std::max(stored.error, before.error);
      if (ValueDoubts(stored.doubts) == 0) stored.expression.grain = 0;
    }
    history.writes.Add(agent, description_.kind);
  }
  Poke(offset, size, stored);
}

bool Memory::ObserveAtomically(uint32_t offset, uint32_t size, const Agent& agent, Reach reach,
                               bool is_result_used) {
  if (!description_.is_writable) return false;
  bool is_contended = false;
  for (uint32_t grain = FirstGrain(offset); grain <= LastGrain(offset, size); ++grain) {
    History& history = histories_.Get(grain, *budget_);
    RequireBefore(history.writes, "a write", agent, offset);
    is_contended |= !history.atomic_writes.HappenBefore(agent, description_.kind);
    const bool is_alone = history.atomic_reads.HappenBefore(agent, description_.kind) &&
                          history.atomic_writes.HappenBefore(agent, description_.kind);
    history.reach = is_alone ? reach : std::max(history.reach, reach);
    RequireWithinReach(history.atomic_writes, history.reach, agent, offset);
    history.atomic_reads.Add(agent, description_.kind);
    history.has_used_atomic_result |= is_result_used;
  }
  if (!is_result_used) return is_contended;
  has_used_atomic_result_ = true;
  const Contention& known = ordering_->contention;
  const uint32_t index = description_.index;
  return is_contended || known.contains({index, kEverywhere, kEverywhere}) ||
         known.contains({index, offset, kEverywhere}) ||
         known.contains({index, offset, agent.workgroup_barrier[description_.kind]});
}

void Memory::StoreAtomically(uint32_t offset, uint32_t size, Cell value, const Agent& agent,
                             AtomicKind kind) {
  if (!description_.is_writable) BadCase(absl::StrCat(name(), " is not bound for writing"));
  const Cell before = Peek(offset, size);
  for (uint32_t grain = FirstGrain(offset); grain <= LastGrain(offset, size); ++grain) {
    History& history = histories_.Get(grain, *budget_);
    RequireBefore(history.writes, "a write", agent, offset);
    RequireBefore(history.reads, "a read", agent, offset);
    RequireWithinReach(history.atomic_reads, history.reach, agent, offset);

    if (history.has_used_atomic_result &&
        !history.atomic_reads.HappenBefore(agent, description_.kind)) {
      const uint32_t time = history.atomic_reads.IncludeOtherWorkgroups(agent)
                                ? kEverywhere
                                : agent.workgroup_barrier[description_.kind];
      ordering_->contention.insert({description_.index, offset, time});
    }

    const bool replaces_another = kind == AtomicKind::kReplace && before.bits != value.bits &&
                                  history.overall_kind != AtomicKind::kNone;
    const AtomicKind effect = replaces_another ? AtomicKind::kOrderDependent : kind;
    history.overall_kind = Combine(history.overall_kind, effect);
    if (history.atomic_writes.HappenBefore(agent, description_.kind)) {
      const bool continues =
          history.atomic_writes.AreOnlyBy(agent) &&
          history.atomic_writes.time() >= agent.workgroup_barrier[description_.kind];
      history.recent_kind = continues ? Combine(history.recent_kind, effect) : kind;
    } else {
      history.recent_kind = history.atomic_writes.IncludeOtherWorkgroups(agent)
                                ? history.overall_kind
                                : Combine(history.recent_kind, effect);
      const bool is_order_dependent = history.recent_kind == AtomicKind::kOrderDependent;
      value.doubts |= BitDoubts(before.doubts) | FragileIf(is_order_dependent);
      ordering_->has_ordered_atomics |= is_order_dependent;
    }
    history.atomic_writes.Add(agent, description_.kind);
  }
  Poke(offset, size, value);
}

void Memory::MakeFragile() {
  if (is_writable()) ordering_->RequireOneAfterAnother();
  is_fragile_ = true;
  if (fragile_origin_ == 0) fragile_origin_ = ordering_->cause;
  if (has_used_atomic_result_) {
    ordering_->contention.insert({description_.index, kEverywhere, kEverywhere});
  }
}

void Memory::Reset(Doubts doubts) {
  budget_->Work(bytes_.size() >> grain_shift_);
  std::fill(bytes_.begin(), bytes_.end(), 0);
  shadows_.Reset();
  histories_.Reset();
  unwritten_doubts_ = doubts;
  is_fragile_ = false;
  fragile_origin_ = 0;
}

Output Memory::Finish(const std::optional<Format>& format, const Origins* origins) && {
  Output output;
  absl::flat_hash_set<std::pair<Origin, int>> explained;
  const auto explain = [&](uint32_t offset, const Cell& cell) {
    const int kind = cell.doubts & (kUndefined | kAddressBits);
    if (origins != nullptr && explained.emplace(OriginOf(cell), kind).second) {
      output.causes[offset] = origins->Explain(cell);
    }
  };
  if (is_fragile_ && size() != 0) {
    output.certainty.assign(size(), Certainty::kFragile);
    explain(0, WithOrigin({.doubts = kFragile}, fragile_origin_));
  }
  uint32_t end_of_float = 0;
  for (uint32_t offset = 0; !shadows_.empty() && offset < size(); offset += description_.grain) {
    const Shadow* shadow = shadows_.Find(FirstGrain(offset));
    if (shadow == nullptr || shadow->doubts == 0 || offset < end_of_float) continue;
    const uint32_t grain = std::min(description_.grain, size() - offset);
    const Cell cell = Peek(offset, shadow->size != 0 ? shadow->size : grain);
    if (ValueDoubts(cell.doubts) == 0 && !(cell.doubts & kAddressBits)) {
      const Format::Kind kind =
          format && IsNormalised(*format) ? format->kind : Format::Kind::kFloat;
      output.tolerances.emplace_hint(
          output.tolerances.end(), offset,
          format && IsPacked(*format)
              ? Tolerance{*format, cell.error}
              : Tolerance{{kind, 1, 8u * shadow->size}, cell.error, StepOf(cell)});
      end_of_float = offset + shadow->size;
      continue;
    }
    output.certainty.resize(size(), Certainty::kCertain);
    std::fill_n(&output.certainty[offset], grain,
                shadow->doubts & kUndefined ? Certainty::kUndefined : Certainty::kFragile);
    explain(offset, cell);
  }
  output.bytes = std::move(bytes_);
  return output;
}

}  // namespace morph::interpreter
