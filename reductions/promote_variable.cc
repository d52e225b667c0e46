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

// The function that has all its uses, if they are all loads and stores of it.
Function OnlyUser(Inst variable) {
  const Function none(variable.module(), 0);
  Function only = none;
  for (Use use : variable.uses()) {
    const Inst user = use.user();
    if (!user.Is(Op::OpLoad, Op::OpStore) || use.position() != 0) return none;
    if (only && only != user.function()) return none;
    only = user.function();
  }
  return only;
}

class Promotion {
 public:
  Promotion(Draft& draft, Inst variable) : draft_(draft), variable_(variable) {}

  void Run(Function function) {
    for (Block block : function.blocks()) {
      for (Inst inst : block.instructions()) {
        if (!inst.Is(Op::OpLoad, Op::OpStore) || inst.operand(0) != variable_) continue;
        if (inst.Is(Op::OpLoad)) {
          draft_.Forward(inst, ValueSoFar(block));
        } else {
          last_stored_[block.id()] = inst.word(at::OpStore::kObject);
          draft_.Remove(inst);
        }
      }
    }
    while (!open_.empty()) {
      const Block block = open_.back();
      open_.pop_back();
      NewInst phi = {Op::OpPhi, variable_.type().pointee().id(), on_entry_[block.id()]};
      for (Block parent : block.Predecessors()) phi.AddIds({ValueSoFar(parent), parent.id()});
      draft_.InsertBefore(block.label().next(), phi);
    }
  }

 private:
  // Each block that is asked gets a phi. The draft drops those that have only one value.
  Id ValueSoFar(Block block) {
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
