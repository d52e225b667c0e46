// + %fresh = OpVariable %type Private %initializer
// or
// + %fresh = OpVariable %type Workgroup

#include <algorithm>

#include "core/plugin.h"
#include "core/rules/calls.h"
#include "core/rules/memory.h"
#include "core/rules/variables.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddGlobalVariable;

using spv::StorageClass;

// Explicitly laid out Workgroup blocks cannot be mixed with other Workgroup variables.
bool CanShareMemory(const Module& module) {
  const auto has_workgroups = [](Inst entry_point) {
    const spv::ExecutionModel stage = StageOf(entry_point);
    return stage == spv::ExecutionModel::GLCompute || stage == spv::ExecutionModel::Kernel;
  };
  return !module.Has(spv::Capability::WorkgroupMemoryExplicitLayoutKHR) &&
         std::ranges::all_of(module.EntryPoints(), has_workgroups);
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Type type = module.type(step.type_id());
  const auto storage = static_cast<StorageClass>(step.storage_class());
  const Verdict verdict =
      Verdict()
          .Require(storage == StorageClass::Private || storage == StorageClass::Workgroup,
                   "the storage class is neither Private nor Workgroup")
          .And(CheckRoomForVariable(context, storage, module.none().function()))
          .Require(type.is_pointer() && type.storage_class() == storage,
                   "the type is not a pointer of that storage class")
          .And(CheckVariableType(context, type));
  if (storage == StorageClass::Private) {
    return verdict.And(CheckInitializer(module.value(step.initializer_id()), type));
  }
  return verdict.Require(step.initializer_id() == 0, "a Workgroup variable takes no initialiser")
      .Vouch(
          CanShareMemory(module) && !context.TraitsOf(type.pointee()).Has(Traits::kExplicitLayout),
          "the module may not have such a Workgroup variable");
}

void Apply(Context& context, const Message& step) {
  NewInst variable = {
      Op::OpVariable, step.type_id(), step.fresh_id(), {Literal(step.storage_class())}};
  if (step.initializer_id()) variable.AddIds({step.initializer_id()});
  const Inst added = context.Edit().AddGlobal(variable);
  if (step.value_is_irrelevant()) context.facts().MarkPointeeIrrelevant(added);
}

const RegisterTransformation kKind("Adds a Private or Workgroup variable.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
