#include "passes/functions/donation/calling.h"

#include <algorithm>
#include <optional>

#include "core/rules/calls.h"
#include "passes/functions/donation/call_cost.h"
#include "passes/services.h"
#include "proto/functions.pb.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

Inst NewVariable(PassRun& run, Type pointer, Function function) {
  const Type pointee = pointer.pointee();
  if (pointer.storage_class() != spv::StorageClass::Function || !IsHandy(run, pointee) ||
      !run.ReserveMemory(run.context().TraitsOf(pointee).size)) {
    return run.module().none();
  }
  proto::TransformationAddLocalVariable step;
  step.set_type_id(pointer.id());
  step.set_function_id(function.id());
  step.set_initializer_id(Zero(run, pointee).id());
  step.set_value_is_irrelevant(true);
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

Inst PickArgument(PassRun& run, Type type, Inst point, absl::Span<const Id> taken) {
  const Context& context = run.context();
  const Inst found = PickValue(run, point, ValueGroup::OfType(type), [&](Inst value) {
    if (type.is_pointer() && (!value.Is(Op::OpVariable, Op::OpFunctionParameter) ||
                              std::ranges::count(taken, value.id()) > 0)) {
      return false;
    }
    return CheckNewUse(context, value, point).is_certain() &&
           (context.IsDead(point) || CheckLiveArgument(context, value, point).is_certain());
  });
  if (found) return found;
  if (type.is_pointer()) return NewVariable(run, type, point.function());
  return IsHandy(run, type) ? Zero(run, type) : found;
}

}  // namespace

bool TryCall(PassRun& run, Function callee, Inst point) {
  const Context& context = run.context();
  if (!callee.entry() || callee.IsEntryPoint() ||
      !(context.IsDead(point) || context.facts().IsLivesafe(callee))) {
    return false;
  }
  // All that can refuse the call cheaply comes before the steps that make arguments.
  CodeAllowance& allowance = run.allowance();
  const std::optional<CallCost> cost = CostOfCall(context, point, callee);
  if (!cost || cost->inlined > allowance.inlined || cost->executed > allowance.executed ||
      !CheckNewCall(context, point, callee).is_certain()) {
    return false;
  }

  proto::TransformationFunctionCall step;
  for (Inst parameter : callee.Parameters()) {
    const Inst argument = PickArgument(run, parameter.type(), point, step.argument_id());
    if (!argument) return false;
    step.add_argument_id(argument.id());
  }
  step.set_callee_id(callee.id());
  *step.mutable_instruction_to_insert_before() = Describe(point);
  step.set_fresh_id(run.FreshId());
  if (!run.Try(step)) return false;
  allowance.inlined -= cost->inlined;
  allowance.executed -= cost->executed;
  return true;
}

}  // namespace morph
