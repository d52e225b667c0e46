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

}  // namespace

SmallVector<ValueGroup> ValueGroup::Holding(Type type) {
  SmallVector<ValueGroup> groups = {OfType(type), Any()};
  if (type.is_pointer()) groups.push_back(Pointers());
  if (type.is_composite()) groups.push_back(Composites());
  if (type.is_int()) groups.push_back(Integers());
  return groups;
}

bool ValueGroup::Holds(Type type) const {
  if (key_ == Pointers().key_) return type.is_pointer();
  if (key_ == Composites().key_) return type.is_composite();
  if (key_ == Integers().key_) return type.is_int();
  return key_ == Any().key_ || key_ == type.id();
}

Pools::Pools(const Module& module) {
  code_.reserve(module.inst_bound());
  for (Inst inst : module.instructions()) OnAdded(inst);
}

absl::Span<const uint32_t> Pools::Values(Function function, ValueGroup group) const {
  const auto pool = values_.find({function.index(), group.key()});
  return pool == values_.end() ? absl::Span<const uint32_t>() : pool->second;
}

void Pools::OnAdded(Inst inst) {
  if (inst.IsValue()) {
    for (ValueGroup group : ValueGroup::Holding(inst.type())) {
      Enter(values_[{inst.function().index(), group.key()}], inst);
    }
  }
  if (inst.block()) {
    if (!inst.Is(Op::OpLabel) && !inst.IsDebugInfo()) Enter(code_, inst);
  } else if (inst.AsType()) {
    Enter(types_, inst);
  }
}

}  // namespace morph
