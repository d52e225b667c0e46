#include "passes/sinks.h"

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/analysis/pointers.h"
#include "core/rules/instruction_types.h"
#include "core/rules/memory.h"
#include "core/rules/rewrites.h"
#include "passes/access_chains.h"
#include "passes/dead_points.h"
#include "passes/injection.h"
#include "passes/unknowns.h"
#include "proto/memory.pb.h"
#include "proto/opaque.pb.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

bool LeadsOut(const Context& context, Inst inst, int& budget) {
  if (inst.Is(Op::OpStore))
    return !context.facts().HasIrrelevantPointee(inst.operand(at::OpStore::kPointer));
  if (!inst.IsValue()) return !inst.IsDebugInfo();
  if (ClassOf(inst.opcode()) == OpcodeClass::kAtomic) return true;
  for (Use use : inst.uses()) {
    --budget;
    if (budget < 0 || LeadsOut(context, use.user(), budget)) return true;
  }
  return false;
}

// Whether taking the first part, again and again, arrives at a scalar or a vector.
bool LeadsToANumber(const Context& context, Inst pointer) {
  Type type = pointer.type().pointee();
  while (!type.is_vector() && type.component_count() > 0) type = type.component(0);
  return type.scalar().is_scalar() && IsPlain(context, type) && !PointsToInterfaceArray(pointer);
}

bool SelectOver(PassRun& run, Inst other, Use sink) {
  proto::TransformationWrapOperandInSelect step;
  *step.mutable_use() = Describe(sink);
  step.set_other_id(other.id());
  step.set_condition_value(run.random().Coin());
  const Type type = BoolConstant(run, step.condition_value()).type();
  if (run.module().version() < Version(1, 4)) ShapedLike(run, other.type(), type);
  step.set_fresh_id(run.FreshId());
  step.set_condition_fresh_id(run.FreshId());
  step.set_lanes_fresh_id(run.FreshId());
  if (!run.Try(step)) return false;
  const Inst copy = run.module().def(step.condition_fresh_id());
  return MakeOpaque(run, (copy ? copy : sink.value()).use(at::OpSelect::kCondition));
}

}  // namespace

bool Matters(const Context& context, Inst inst) {
  int budget = 24;
  return LeadsOut(context, inst, budget);
}

Use PickSink(PassRun& run, Inst first, absl::FunctionRef<bool(Use)> fits) {
  constexpr int kReach = 40;
  constexpr uint32_t kMostOperands = 4;
  const Context& context = run.context();
  Inst inst = first;
  for (int i = 0; i < kReach && inst.block(); ++i, inst = inst.next()) {
    const uint32_t count = std::min(inst.word_count(), kMostOperands);
    for (uint32_t n = 0, start = run.random().Below(count); n < count && !inst.Is(Op::OpPhi); ++n) {
      const Use use = inst.use((start + n) % count);
      const Type type = use.value().type();
      if (use.value().IsValue() && type.scalar().is_scalar() && IsPlain(context, type) &&
          CheckComputedOperand(context, use).is_certain() && Matters(context, inst) && fits(use)) {
        return use;
      }
    }
  }
  return {run.module(), 0};
}

bool Connect(PassRun& run, Inst value, Use sink) {
  const Context& context = run.context();
  const Inst old = sink.value();
  const Inst point = InsertionPointFor(sink);
  // A float that comes from an integer is finite.
  if (old.type().scalar().is_float() && !context.IsDead(point))
    value = Coerce(run, point, value, IntType(run, 32, false));
  value = Coerce(run, point, value, old.type());
  if (!value) return false;
  // In a dead block the old value would be lost, with all that computes it.
  if (context.facts().IsIrrelevant(old) && old.IsConstant()) {
    proto::TransformationReplaceIrrelevantId step;
    *step.mutable_id_use_descriptor() = Describe(sink);
    step.set_replacement_id(value.id());
    if (run.Try(step)) return true;
  }
  return SelectOver(run, value, sink);
}

bool StoreInDeadCode(PassRun& run, Inst value, Inst point) {
  const Context& context = run.context();
  Inst pointer = PickValue(run, point, ValueGroup::Pointers(), [&](Inst candidate) {
    return !IsInvocationPrivate(candidate) && !IsReadOnly(candidate) &&
           LeadsToANumber(context, candidate) &&
           CheckWritable(context, candidate, point).is_certain();
  });
  if (!pointer) return false;
  if (!context.IsDead(point)) point = MakeDeadPoint(run, point);
  if (!point) return false;
  SmallVector<Inst> indices;
  for (Type type = pointer.type().pointee(); !type.scalar().is_scalar(); type = type.component(0))
    indices.push_back(UintConstant(run, 0));
  if (!indices.empty()) pointer = AddAccessChain(run, point, pointer, indices);
  proto::TransformationStore step;
  step.set_pointer_id(pointer.id());
  step.set_value_id(Coerce(run, point, value, pointer.type().pointee()).id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  return run.Try(step);
}

}  // namespace morph
