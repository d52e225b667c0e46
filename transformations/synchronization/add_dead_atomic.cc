// In a dead block:
// + %fresh = OpAtomicIAdd %type %pointer %widest_scope %relaxed %value
//
// Or any other atomic that combines a 32-bit integer with memory.

#include "core/plugin.h"
#include "core/rules/memory.h"
#include "proto/synchronization.pb.h"
#include "transformations/known_values.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadAtomic;

Inst FindScope(const Context& context) {
  return FindWord(context, BitsOf(WidestScope(context.module())));
}

Verdict Check(const Context& context, const Message& step) {
  const Inst point = Find(context.module(), step.insert_before());
  const Inst pointer = context.module().value(step.pointer_id());
  const Inst value = context.module().value(step.value_id());
  const Op opcode = static_cast<Op>(step.opcode());
  const spv::StorageClass storage = pointer.type().storage_class();
  return CheckWritable(context, pointer, point)
      .Require(opcode == Op::OpAtomicExchange ||
                   (opcode >= Op::OpAtomicIAdd && opcode <= Op::OpAtomicXor),
               "the opcode is not that of such an atomic")
      .Require(
          context.module().Has(spv::Capability::Shader) &&
              (storage == spv::StorageClass::StorageBuffer ||
               storage == spv::StorageClass::Uniform || storage == spv::StorageClass::Workgroup),
          "the memory is not a shader's buffer or shared memory")
      .Require(value.type().is_int() && value.type().width() == 32 &&
                   value.type() == pointer.type().pointee(),
               "the value is not a 32-bit integer of the pointee type")
      .Require(context.IsAvailable(value, point), "the value is not available there")
      .Require(FindScope(context) && FindWord(context, 0), "a constant is missing")
      .Prove(context.IsDead(point), "the block is not known to be dead")
      .And(CheckLoad(context, pointer, point))
      .And(CheckNewUse(value));
}

void Apply(Context& context, const Message& step) {
  context.Edit().InsertBefore(
      Find(context.module(), step.insert_before()),
      {static_cast<Op>(step.opcode()),
       context.module().value(step.value_id()).type_id(),
       step.fresh_id(),
       {step.pointer_id(), FindScope(context).id(), FindWord(context, 0).id(), step.value_id()}});
}

const RegisterTransformation kKind("Adds an atomic to dead code.", Check, Apply);

}  // namespace
}  // namespace morph
