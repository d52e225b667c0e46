// Turns a variable that one function only loads and stores into values and phis. That keeps what
// the module computes, so as a rule all go in one call of the test.
//
//   OpStore %v %x
//   %y = OpLoad %uint %v   =>   (%y is %x)

#include <map>
#include <vector>

#include "reducer/reduction.h"

namespace morph {
namespace {

// Whether it is a load or a store through that operand.
bool IsAccess(Use use) { return use.user().Is(Op::OpLoad, Op::OpStore) && use.position() == 0; }

// The indices of an access chain. One that is no constant is out of any range.
SmallVector<uint32_t> PathOf(Inst pointer) {
  SmallVector<uint32_t> path;
  for (uint32_t i = 1; pointer.IsAccessChain() && i < pointer.word_count(); ++i) {
    path.push_back(pointer.operand(i).Is(Op::OpConstant) ? pointer.operand(i).word(0) : ~0u);
  }
  return path;
}

bool IsPartAccessed(Inst chain) {
  if (!chain.IsAccessChain() || !chain.operand(0).type().pointee().ComponentAt(PathOf(chain)))
    return false;
  for (Use use : chain.uses()) {
    if (!IsAccess(use)) return false;
  }
  return true;
}

// The function that has all its uses, if they only load and store it or fixed parts of it.
Function OnlyUser(Inst variable) {
  const Function none(variable.module(), 0);
  Function only = none;
  for (Use use : variable.uses()) {
    if (!IsAccess(use) && !IsPartAccessed(use.user())) return none;
    if (only && only != use.user().function()) return none;
    only = use.user().function();
  }
  return only;
}

class Promotion {
 public:
  Promotion(Draft& draft, Inst variable) : draft_(draft), variable_(variable) {}

  void Run(Function function) {
    for (Block block : function.blocks()) {
      for (Inst inst : block.instructions()) {
        if (!inst.Is(Op::OpLoad, Op::OpStore)) continue;
        const Inst pointer = inst.operand(0);
        if ((pointer.IsAccessChain() ? pointer.operand(0) : pointer) != variable_) continue;
        inst.Is(Op::OpLoad) ? Load(inst, PathOf(pointer)) : Store(inst, PathOf(pointer));
      }
    }
    while (!open_.empty()) {
      const Block block = open_.back();
      open_.pop_back();
      NewInst phi = {Op::OpPhi, variable_.type().pointee().id(), on_entry_[block.id()]};
      for (Block parent : block.Predecessors()) phi.AddIds({ValueSoFar(parent), parent.id()});
      draft_.InsertAtTop(block, phi);
    }
  }

 private:
  void Load(Inst load, absl::Span<const uint32_t> path) {
    const Id whole = ValueSoFar(load.block());
    if (path.empty()) return draft_.Forward(load, whole);
    draft_.Change(load) =
        NewInst{Op::OpCompositeExtract, load.type_id(), load.id(), {whole}}.AddLiterals(path);
  }

  void Store(Inst store, absl::Span<const uint32_t> path) {
    Id whole = store.word(at::OpStore::kObject);
    if (!path.empty()) {
      NewInst insert = {Op::OpCompositeInsert,
                        variable_.type().pointee().id(),
                        draft_.FreshId(),
                        {whole, ValueSoFar(store.block())}};
      draft_.InsertBefore(store, insert.AddLiterals(path));
      whole = insert.result;
    }
    last_stored_[store.block().id()] = whole;
    draft_.Remove(store);
  }

  // Each block where paths meet gets a phi. The draft drops those that have only one value.
  Id ValueSoFar(Block block) {
    while (!last_stored_.contains(block.id())) {
      const SmallVector<Block> parents = block.Predecessors();
      if (parents.size() != 1 || !parents[0].label().IsBefore(block.label())) break;
      block = parents[0];
    }
    if (last_stored_.contains(block.id())) return last_stored_[block.id()];
    if (block.Predecessors().empty()) {
      const Id initializer = variable_.word(at::OpVariable::kInitializer);
      return initializer != 0 ? initializer : draft_.Constant(variable_.type().pointee());
    }
    Id& phi = on_entry_[block.id()];
    if (phi == 0) {
      phi = draft_.FreshId();
      open_.push_back(block);
    }
    return phi;
  }

  Draft& draft_;
  Inst variable_;
  // By label.
  std::map<Id, Id> last_stored_, on_entry_;
  // Blocks whose phi is yet to be written.
  std::vector<Block> open_;
};

void Find(Opportunities& found) {
  for (Inst variable : found.module().instructions()) {
    const spv::StorageClass storage = variable.type().storage_class();
    if (!variable.Is(Op::OpVariable) || !HasConstants(variable.type().pointee()) ||
        (storage != spv::StorageClass::Function && storage != spv::StorageClass::Private &&
         storage != spv::StorageClass::Workgroup)) {
      continue;
    }
    const Function function = OnlyUser(variable);
    if (!function) continue;
    found.Add(variable, [=](Draft& draft) { Promotion(draft, variable).Run(function); });
  }
}

const RegisterReduction kRegistered({
    .name = "promote_variable",
    .summary = "Replaces a variable with the values that it holds",
    .turns = {28},
    .find = Find,
});

}  // namespace
}  // namespace morph
