#include "core/analysis/pointers.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/synchronization.pb.h"
#include "transformations/known_values.h"
#include "transformations/synchronization/ordering.h"

namespace morph {
namespace {

bool AddAtomic(PassRun& run, Inst point) {
  const Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [](Inst value) {
    const Type type = value.type().pointee();
    return type.is_int() && type.width() == 32 && !IsInvocationPrivate(value) && !IsReadOnly(value);
  });
  if (!pointer) return false;
  UintConstant(run, 0);
  UintConstant(run, BitsOf(WidestScope(run.module())));
  proto::TransformationAddDeadAtomic step;
  *step.mutable_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  step.set_opcode(run.random().Percent(10)
                      ? BitsOf(Op::OpAtomicExchange)
                      : run.random().Between(BitsOf(Op::OpAtomicIAdd), BitsOf(Op::OpAtomicXor)));
  step.set_pointer_id(pointer.id());
  step.set_value_id(PickValueOrZero(run, point, pointer.type().pointee()).id());
  return run.Try(step);
}

void AddBarrier(PassRun& run, Inst point) {
  if (!RunsOnlyInCompute(run.context(), point.function())) return;
  proto::TransformationAddDeadBarrier step;
  *step.mutable_insert_before() = Describe(point);
  step.set_is_control(run.random().Coin());
  step.set_orders_shared_memory(run.random().Coin());
  UintConstant(run, BitsOf(spv::Scope::Workgroup));
  UintConstant(run, BarrierSemantics(step.orders_shared_memory()));
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeMatches(
      run, [&](Inst inst) { return run.context().IsDead(inst) && CanInsertBefore(inst); },
      [&](Inst point) {
        if (run.random().Percent(30) || !AddAtomic(run, point)) AddBarrier(run, point);
      });
}

const RegisterPass kPass({
    .name = "add_dead_synchronization",
    .summary = "Adds barriers and atomics to dead code.",
    .chance = {10, 40},
    .then = {"strengthen_synchronization"},
    .run = Run,
});

}  // namespace
}  // namespace morph
