#include "core/analysis/pools.h"

#include <algorithm>
#include <cstdint>

#include "absl/types/span.h"
#include "core/ir/module.h"

namespace morph {
namespace {

// A pool is in order of index, so only an instruction that was recast goes anywhere but the end.
template <typename Pool>
void Enter(Pool& pool, Inst inst) {
  if (pool.empty() || pool.back() < inst.index()) return pool.push_back(inst.index());
  const auto place = std::ranges::lower_bound(pool, inst.index());
  if (*place != inst.index()) pool.insert(place, inst.index());
}

uint64_t KeyOf(Function function, Id type) { return uint64_t{function.index()} << 32 | type; }

}  // namespace

SmallVector<ValueGroup> ValueGroup::Holding(Type type) {
  SmallVector<ValueGroup> groups = {OfType(type)};
  for (ValueGroup kind : {Any(), Pointers(), Composites(), Integers()}) {
    if (kind.Holds(type)) groups.push_back(kind);
  }
  return groups;
}

Pools::Pools(const Module& module) {
  code_.reserve(module.inst_bound());
  for (Inst inst : module.instructions()) OnAdded(inst);
}

absl::Span<const uint32_t> Pools::Values(Function function, ValueGroup group) const {
  if (function.index() >= by_kind_.size()) return {};
  if (group.key_ >= kMaxIdBound) return by_kind_[function.index()][group.key_ - kMaxIdBound];
  const auto pool = by_type_.find(KeyOf(function, group.key_));
  return pool == by_type_.end() ? absl::Span<const uint32_t>() : pool->second;
}

void Pools::OnAdded(Inst inst) {
  if (inst.IsValue()) {
    const Function function = inst.function();
    if (function.index() >= by_kind_.size()) by_kind_.resize(inst.module().function_bound());
    Enter(by_type_[KeyOf(function, inst.type_id())], inst);
    for (uint32_t kind = 0; kind < ValueGroup::kKinds; ++kind) {
      if (ValueGroup(kMaxIdBound + kind).Holds(inst.type())) {
        Enter(by_kind_[function.index()][kind], inst);
      }
    }
  }
  if (inst.block()) {
    if (!inst.Is(Op::OpLabel) && !inst.IsDebugInfo()) Enter(code_, inst);
  } else if (inst.AsType()) {
    Enter(types_, inst);
  }
}

}  // namespace morph
