// + %fresh = OpLoad %pointee %pointer
// or
// + %fresh = OpAtomicLoad %pointee %pointer %scope %semantics

#include "core/plugin.h"
#include "core/rules/memory.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationLoad;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst pointer = module.value(step.pointer_id());
  const Inst point = Find(module, step.instruction_to_insert_before());
  const Verdict verdict = CheckLoad(context, pointer, point);
  if (!step.is_atomic()) return verdict;
  return verdict.And(CheckAtomic(context, pointer, module.value(step.memory_scope_id()),
                                 module.value(step.memory_semantics_id()), point));
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Type type = module.value(step.pointer_id()).type().pointee();
  NewInst load = {step.is_atomic() ? Op::OpAtomicLoad : Op::OpLoad,
                  type.id(),
                  step.fresh_id(),
                  {step.pointer_id()}};
  if (step.is_atomic()) load.AddIds({step.memory_scope_id(), step.memory_semantics_id()});
  context.Edit().InsertBefore(Find(module, step.instruction_to_insert_before()), load);
}

const RegisterTransformation kKind("Loads through a pointer.", Check, Apply);

}  // namespace
}  // namespace morph
