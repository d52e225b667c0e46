// A module with its analyses, its facts and its target. A copy shares nothing with the original, so
// each thread can work on its own without locks. Analyses fill caches when asked, so threads may
// copy one context at once but may not query it.

#ifndef CORE_CONTEXT_H_
#define CORE_CONTEXT_H_

#include "core/analysis/call_graph.h"
#include "core/analysis/control_flow.h"
#include "core/analysis/declarations.h"
#include "core/analysis/definedness.h"
#include "core/analysis/placement.h"
#include "core/analysis/pools.h"
#include "core/analysis/type_traits.h"
#include "core/facts/facts.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/ir/validator.h"

namespace morph {

class Context final : private EditListener {
 public:
  // The module must be valid for the target.
  Context(Module module, Target target);

  const Module& module() const { return module_; }
  const Target& target() const { return target_; }
  const ControlFlow& flow() const { return flow_; }
  const TypeTraits& types() const { return types_; }
  const Declarations& declarations() const { return declarations_; }
  const Pools& pools() const { return pools_; }
  const CallGraph& calls() const { return calls_; }
  const Definedness& definedness() const { return definedness_; }
  Definedness& definedness() { return definedness_; }
  const Facts& facts() const { return facts_; }
  Facts& facts() { return facts_; }

  Editor Edit() { return {module_, *this}; }
  // Call it when a step's edits are done and the module is whole again.
  void FinishStep();

  Traits TraitsOf(Type type) const { return types_.Of(type); }
  Type FindType(const NewInst& shape) const { return declarations_.FindType(module_, shape); }
  bool IsAvailable(Inst value, Inst point) const { return morph::IsAvailable(flow_, value, point); }
  bool IsDead(Inst point) const { return facts_.IsDead(point.block()); }

  // Ids for a step whose map of fresh ids lacks an entry, as it may once a sequence is shrunk.
  // There are some only during a replay.
  bool has_overflow_ids() const { return next_overflow_id_ != 0; }
  void StartOverflowIdsAt(Id first) { next_overflow_id_ = first; }
  Id TakeOverflowId();

 private:
  template <typename Event>
  void Notify(Event event);
  void OnAdded(Inst inst) override;
  void OnRemoving(Inst inst) override;
  void OnChanging(Inst inst) override;
  void OnChanged(Inst inst) override;
  void OnRecast(Inst inst) override;
  void OnInherited(Inst heir, Inst original) override;
  void OnBlockSplit(Block head, Block tail) override;
  void OnBlocksMerging(Block head, Block tail) override;
  void OnDetourAdded(Block header, Block detour) override;
  void OnExitAdded(Block from, Block to) override;
  void OnControlFlowChanged(Function function) override;

  Module module_;
  Target target_;
  ControlFlow flow_;
  TypeTraits types_;
  Declarations declarations_;
  Pools pools_;
  CallGraph calls_;
  Definedness definedness_;
  Facts facts_;
  Id next_overflow_id_ = 0;
};

}  // namespace morph

#endif  // CORE_CONTEXT_H_
