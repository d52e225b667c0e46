#include "core/analysis/call_graph.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"

namespace morph {
namespace {

Id CalleeOf(Inst inst) {
  return inst.Is(Op::OpFunctionCall) ? inst.word(at::OpFunctionCall::kFunction) : 0;
}

}  // namespace

CallGraph::CallGraph(const Module& module) {
  for (Inst inst : module.instructions()) Count(inst, 1);
}

bool CallGraph::Refers(Function function, Inst global) const {
  const auto count = counts_.find({global.id(), function.index()});
  return count != counts_.end() && count->second > 0;
}

SmallVector<Function> CallGraph::Referrers(Inst global) const {
  SmallVector<Function> functions;
  const auto referrers = referrers_.find(global.id());
  if (referrers == referrers_.end()) return functions;
  for (uint32_t index : referrers->second) {
    const Function function(global.module(), index);
    if (Refers(function, global)) functions.push_back(function);
  }
  return functions;
}

SmallVector<Inst> CallGraph::EntryPointsReaching(Function function) const {
  const auto [cached, is_new] = entry_points_.try_emplace(function.index());
  if (is_new) {
    absl::flat_hash_set<uint32_t> seen = {function.index()};
    for (std::vector<Function> pending = {function}; !pending.empty();) {
      const Inst definition = pending.back().definition();
      pending.pop_back();
      for (Use use : definition.annotations()) {
        if (use.user().Is(Op::OpEntryPoint, Op::OpConditionalEntryPointINTEL)) {
          cached->second.push_back(use.user().index());
        }
      }
      for (Function caller : Referrers(definition)) {
        if (seen.insert(caller.index()).second) pending.push_back(caller);
      }
    }
    std::ranges::sort(cached->second);
  }
  SmallVector<Inst> entry_points;
  for (uint32_t index : cached->second) entry_points.emplace_back(function.module(), index);
  return entry_points;
}

bool CallGraph::IsUsedBy(Inst entry_point, Inst variable) const {
  return std::ranges::any_of(Referrers(variable), [&](Function function) {
    return std::ranges::count(EntryPointsReaching(function), entry_point) > 0;
  });
}

void CallGraph::OnAdded(Inst inst) {
  Count(inst, 1);
  if (CalleeOf(inst)) entry_points_.clear();
}

void CallGraph::OnRemoving(Inst inst) {
  Count(inst, -1);
  if (CalleeOf(inst)) entry_points_.clear();
}

void CallGraph::OnChanging(Inst inst) {
  Count(inst, -1);
  callee_before_change_ = CalleeOf(inst);
}

void CallGraph::OnChanged(Inst inst) {
  Count(inst, 1);
  if (CalleeOf(inst) != callee_before_change_) entry_points_.clear();
}

void CallGraph::OnRecast(Inst inst) {
  if (CalleeOf(inst)) entry_points_.clear();
}

void CallGraph::Count(Inst inst, int change) {
  if (!inst.block() || inst.IsDebugInfo()) return;
  const auto count = [&](Id global) {
    const auto [entry, is_new] = counts_.try_emplace({global, inst.function().index()});
    entry->second += change;
    if (is_new) referrers_[global].push_back(inst.function().index());
  };
  if (CalleeOf(inst)) count(CalleeOf(inst));
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (inst.operand(i).IsVariable() && !inst.operand(i).function()) count(inst.word(i));
  }
}

bool IsInternal(Function function) {
  if (!function.entry() || function.IsEntryPoint() ||
      HasDecoration(function.definition(), spv::Decoration::LinkageAttributes)) {
    return false;
  }
  for (Use use : function.definition().uses()) {
    if (CalleeOf(use.user()) != function.id() && !use.user().IsDebugInfo()) return false;
  }
  return true;
}

}  // namespace morph
