// In a dead block of a compute shader:
// + OpControlBarrier %workgroup %workgroup %semantics
// or
// + OpMemoryBarrier %workgroup %semantics

#include "core/plugin.h"
#include "proto/synchronization.pb.h"
#include "transformations/known_values.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

using Message = proto::TransformationAddDeadBarrier;

Inst FindScope(const Context& context) { return FindWord(context, BitsOf(spv::Scope::Workgroup)); }

Inst FindSemantics(const Context& context, const Message& step) {
  return FindWord(context, BarrierSemantics(step.orders_shared_memory()));
}

Verdict Check(const Context& context, const Message& step) {
  const Inst point = Find(context.module(), step.insert_before());
  return CheckInsertionPoint(point)
      .Require(RunsOnlyInCompute(context, point.function()), "other stages may lack workgroups")
      .Require(FindScope(context) && FindSemantics(context, step), "a constant is missing")
      .Prove(context.IsDead(point), "the block is not known to be dead");
}

void Apply(Context& context, const Message& step) {
  NewInst barrier = {step.is_control() ? Op::OpControlBarrier : Op::OpMemoryBarrier};
  barrier.operands.assign(step.is_control() ? 2 : 1, FindScope(context).id());
  context.Edit().InsertBefore(Find(context.module(), step.insert_before()),
                              barrier.AddIds({FindSemantics(context, step).id()}));
}

const RegisterTransformation kKind("Adds a barrier to dead code.", Check, Apply);

}  // namespace
}  // namespace morph
