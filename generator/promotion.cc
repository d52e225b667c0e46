#include "generator/promotion.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace morph::generator {
namespace {

bool IsPromotable(Inst variable) {
  if (!variable.Is(Op::OpVariable) || !variable.function()) return false;
  for (Use use : variable.uses()) {
    const Inst user = use.user();
    const bool is_plain = (user.Is(Op::OpLoad) && user.word_count() == 1) ||
                          (user.Is(Op::OpStore) && user.word_count() == 2);
    if (!is_plain || use.position() != 0) return false;
  }
  return !variable.type().pointee().is_pointer();
}

// Gives every block that needs the variable's value a phi, most of which are then removed.
class Promotion {
 public:
  Promotion(Builder& builder, Inst variable, std::vector<Inst>& phis)
      : builder_(builder), variable_(variable), phis_(phis) {}

  void Run() && {
    std::vector<Inst> accesses;
    for (Use use : variable_.uses()) accesses.push_back(use.user());
    for (Inst load : accesses) {
      if (load.Is(Op::OpLoad)) builder_.editor().ReplaceUses(load, ValueBefore(load).id());
    }
    for (Inst access : accesses) builder_.editor().Remove(access);
    builder_.editor().Remove(variable_);
  }

 private:
  Inst ValueBefore(Inst point) {
    for (Inst inst = point; !inst.Is(Op::OpLabel); inst = inst.previous()) {
      if (inst.Is(Op::OpStore) && inst.operand(at::OpStore::kPointer) == variable_) {
        return inst.operand(at::OpStore::kObject);
      }
    }
    return ValueOnEntry(point.block());
  }

  Inst ValueOnEntry(Block block) {
    if (const auto known = on_entry_.find(block.id()); known != on_entry_.end()) {
      return known->second;
    }
    const Type type = variable_.type().pointee();
    SmallVector<Block> predecessors = block.Predecessors();
    if (predecessors.empty()) {
      const Inst initializer = variable_.operand(at::OpVariable::kInitializer);
      const Inst value = initializer ? initializer : builder_.AddGlobal(Op::OpUndef, type);
      return on_entry_.emplace(block.id(), value).first->second;
    }
    const Inst phi =
        builder_.editor().InsertAfter(block.label(), {Op::OpPhi, type.id(), builder_.NewId()});
    on_entry_.emplace(block.id(), phi);
    phis_.push_back(phi);
    std::ranges::sort(predecessors, {}, &Block::id);
    predecessors.erase(std::ranges::unique(predecessors).begin(), predecessors.end());
    for (Block from : predecessors) {
      const Inst value = ValueBefore(from.terminator());
      builder_.editor().AppendOperands(phi, {value.id(), from.id()});
    }
    return phi;
  }

  Builder& builder_;
  Inst variable_;
  std::vector<Inst>& phis_;
  std::map<Id, Inst> on_entry_;
};

// Null if it has several besides itself, or none.
Inst OnlyValueOf(Inst phi) {
  Inst only = phi.module().none();
  for (uint32_t i = 0; i < phi.word_count(); i += 2) {
    if (phi.operand(i) == phi || phi.operand(i) == only) continue;
    if (only) return phi.module().none();
    only = phi.operand(i);
  }
  return only;
}

}  // namespace

void UseInitializers(Builder& builder) {
  for (Function function : builder.module().Functions()) {
    std::vector<Inst> stores;
    std::set<Id> used;
    for (Inst inst : function.entry().instructions()) {
      const Inst variable = inst.operand(at::OpStore::kPointer);
      if (inst.Is(Op::OpStore) && inst.word_count() == 2 && IsPromotable(variable) &&
          variable.word_count() == 1 && inst.operand(at::OpStore::kObject).IsConstant() &&
          !used.contains(variable.id())) {
        stores.push_back(inst);
      }
      used.insert(variable.id());
    }
    for (Inst store : stores) {
      builder.editor().AppendOperands(store.operand(at::OpStore::kPointer),
                                      {store.word(at::OpStore::kObject)});
      builder.editor().Remove(store);
    }
  }
}

void PromoteVariables(Builder& builder, Random& random) {
  std::vector<Inst> variables, phis;
  for (Inst inst : builder.module().instructions()) {
    if (IsPromotable(inst)) variables.push_back(inst);
  }
  for (Inst variable : variables) Promotion(builder, variable, phis).Run();
  if (!phis.empty() && random.Percent(10)) phis.erase(phis.begin() + random.Below(phis.size()));
  const auto removes = [&](Inst phi) {
    const Inst only = OnlyValueOf(phi);
    if (!only && !phi.uses().empty()) return false;
    builder.editor().ReplaceUses(phi, only.id());
    builder.editor().Remove(phi);
    return true;
  };
  while (std::erase_if(phis, removes) != 0) {
  }
}

}  // namespace morph::generator
