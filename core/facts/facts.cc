#include "core/facts/facts.h"

#include <vector>

#include "core/ir/module.h"
#include "glog/logging.h"

namespace morph {

void Facts::OnRemoving(Inst inst) {
  const Id id = inst.id();
  if (id < flags_.size()) flags_[id] = 0;
  synonyms_.Forget(id);
  if (inst.IsVariable()) {
    std::erase_if(uniforms_, [id](const KnownUniform& uniform) { return uniform.variable == id; });
  }
}

void Facts::OnBlockSplit(Block head, Block tail) {
  if (IsDead(head)) MarkDead(tail);
}

void Facts::OnInherited(Inst heir, Inst original) {
  for (Flag flag : {kDead, kLivesafe, kIrrelevant, kIrrelevantPointee}) {
    if (Has(original.id(), flag)) Mark(heir.id(), flag);
  }
}

void Facts::OnBlocksMerging(Block head, Block tail) {
  if (!IsDead(tail)) return;
  // The head runs only if the tail does, unless it calls a function that never returns.
  for (Inst inst : head.instructions()) {
    if (inst.Is(Op::OpFunctionCall)) return;
  }
  MarkDead(head);
}

void Facts::Mark(Id id, Flag flag) {
  CHECK_NE(id, 0u);
  if (id >= flags_.size()) flags_.resize(id + 1);
  flags_[id] |= flag;
}

}  // namespace morph
