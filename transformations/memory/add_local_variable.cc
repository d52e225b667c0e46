//   %entry = OpLabel
// + %fresh = OpVariable %type Function %initializer

#include "core/plugin.h"
#include "core/rules/memory.h"
#include "core/rules/variables.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddLocalVariable;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Type type = module.type(step.type_id());
  const Function function = module.function(step.function_id());
  return Verdict()
      .Require(type.is_pointer() && type.storage_class() == spv::StorageClass::Function,
               "the type is not a Function pointer")
      .And(CheckVariableType(context, type))
      .And(CheckInitializer(module.value(step.initializer_id()), type))
      .And(CheckRoomForVariable(context, spv::StorageClass::Function, function));
}

void Apply(Context& context, const Message& step) {
  const Inst variable =
      context.Edit().InsertAfter(context.module().function(step.function_id()).entry().label(),
                                 {Op::OpVariable,
                                  step.type_id(),
                                  step.fresh_id(),
                                  {Literal(spv::StorageClass::Function), step.initializer_id()}});
  if (step.value_is_irrelevant()) context.facts().MarkPointeeIrrelevant(variable);
}

const RegisterTransformation kKind("Adds an initialised variable to a function.", Check, Apply,
                                   StepRole::kSupporting);

}  // namespace
}  // namespace morph
