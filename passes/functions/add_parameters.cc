#include <algorithm>
#include <cstdint>

#include "core/analysis/call_graph.h"
#include "passes/services.h"
#include "proto/functions.pb.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

constexpr uint32_t kMostAtOnce = 15;
constexpr uint32_t kMostInAll = 128;
constexpr uint32_t kMostVariables = 8;

void AddParameters(PassRun& run, Function function) {
  SmallVector<Id> types = function.type().WordsFrom(at::OpTypeFunction::kParameter0Type);
  if (types.size() >= kMostInAll) return;
  const uint32_t room = std::min<uint32_t>(kMostAtOnce, kMostInAll - types.size());
  proto::TransformationAddParameters step;
  for (uint32_t count = run.random().Between(1, room); count > 0; --count) {
    const Type type = PickVariableType(run);
    types.push_back(type.id());
    step.add_new_parameter_type(type.id());
    step.add_constant_id(Zero(run, type, Relevance::kIrrelevant).id());
    step.add_new_parameter_id(run.FreshId());
  }
  step.set_function_id(function.id());
  step.set_new_type_id(FunctionType(run, function.definition().type(), types).id());
  run.Try(step);
}

// A new variable, so that the argument aliases nothing that the callee uses.
Id IrrelevantVariable(PassRun& run, Type pointer, Function caller) {
  const auto fill = [&](auto step) {
    step.set_type_id(pointer.id());
    step.set_initializer_id(Zero(run, pointer.pointee()).id());
    step.set_value_is_irrelevant(true);
    step.set_fresh_id(run.FreshId());
    run.Try(step);
    return step.fresh_id();
  };
  if (pointer.storage_class() == spv::StorageClass::Private) {
    proto::TransformationAddGlobalVariable global;
    global.set_storage_class(static_cast<uint32_t>(spv::StorageClass::Private));
    return fill(global);
  }
  proto::TransformationAddLocalVariable local;
  local.set_function_id(caller.id());
  return fill(local);
}

// One parameter, for which each call passes whatever it has at hand.
void AddParameter(PassRun& run, Function function) {
  if (function.Parameters().size() >= kMostInAll) return;
  const SmallVector<Inst> calls = function.Calls();
  Type type = PickVariableType(run);
  if (calls.size() <= kMostVariables && run.random().Percent(40) &&
      run.ReserveMemory(calls.size() * run.context().TraitsOf(type).size)) {
    const bool is_global = !run.module().Has(spv::Capability::Kernel) && run.random().Percent(30);
    type = PointerType(run, is_global ? spv::StorageClass::Private : spv::StorageClass::Function,
                       type);
  }
  proto::TransformationAddParameter step;
  for (Inst call : calls) {
    proto::UInt32Pair& pair = *step.add_call_parameter_ids();
    pair.set_first(call.id());
    pair.set_second(type.is_pointer() ? IrrelevantVariable(run, type, call.function())
                                      : PickValueOrZero(run, call, type).id());
  }
  step.set_function_id(function.id());
  step.set_parameter_type_id(type.id());
  step.set_parameter_fresh_id(run.FreshId());
  step.set_function_type_fresh_id(run.FreshId());
  run.Try(step);
}

void Run(PassRun& run) {
  AtSomeFunctions(run, [&](Function function) {
    if (!run.ChanceHolds() || !IsInternal(function)) return;
    if (run.random().Percent(40)) return AddParameter(run, function);
    AddParameters(run, function);
  });
}

const RegisterPass kPass({
    .name = "add_parameters",
    .summary = "Gives functions irrelevant parameters, and passes zeros or values at hand.",
    .chance = {5, 70},
    .then = {"replace_irrelevant_ids", "permute_function_parameters", "add_stores"},
    .run = Run,
});

}  // namespace
}  // namespace morph
