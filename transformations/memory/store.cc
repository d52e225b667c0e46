// In a dead block, or to irrelevant memory:
// + OpStore %pointer %value
// or
// + OpAtomicStore %pointer %scope %semantics %value

#include "core/plugin.h"
#include "core/rules/memory.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationStore;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst pointer = module.value(step.pointer_id());
  const Inst point = Find(module, step.instruction_to_insert_before());
  const Verdict verdict = CheckStore(context, pointer, module.value(step.value_id()), point);
  if (!step.is_atomic()) return verdict;
  return verdict.And(CheckAtomic(context, pointer, module.value(step.memory_scope_id()),
                                 module.value(step.memory_semantics_id()), point));
}

void Apply(Context& context, const Message& step) {
  NewInst store = {step.is_atomic() ? Op::OpAtomicStore : Op::OpStore, 0, 0, {step.pointer_id()}};
  if (step.is_atomic()) store.AddIds({step.memory_scope_id(), step.memory_semantics_id()});
  store.AddIds({step.value_id()});
  context.Edit().InsertBefore(Find(context.module(), step.instruction_to_insert_before()), store);
}

const RegisterTransformation kKind("Stores in dead code, or to irrelevant memory.", Check, Apply);

}  // namespace
}  // namespace morph
