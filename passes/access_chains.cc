#include "passes/access_chains.h"

#include "absl/types/span.h"
#include "proto/memory.pb.h"

namespace morph {

Inst AddAccessChain(PassRun& run, Inst point, Inst pointer, absl::Span<const Inst> indices) {
  proto::TransformationAccessChain step;
  Type type = pointer.type().pointee();
  for (Inst index : indices) {
    step.add_index_id(index.id());
    if (!type.is_struct()) {
      BoolType(run);
      Splat(run, index.type(), type.component_count() - 1);
      proto::UInt32Pair& fresh = *step.add_fresh_ids_for_clamping();
      fresh.set_first(run.FreshId());
      fresh.set_second(run.FreshId());
    }
    type = type.component(type.is_struct() ? index.ConstantBits() : 0);
  }
  PointerType(run, pointer.type().storage_class(), type);
  step.set_pointer_id(pointer.id());
  step.set_relevant_bounds(true);
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

Inst AddLoad(PassRun& run, Inst point, Inst pointer) {
  proto::TransformationLoad step;
  step.set_pointer_id(pointer.id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

}  // namespace morph
