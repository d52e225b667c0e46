// + %variable = OpVariable %pointer Function|Private %initializer
//   ...
// + OpStore %variable %value
// + %synonym = OpLoad %type %variable
//
// %synonym equals %value.

#include "core/plugin.h"
#include "core/rules/variables.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationPushIdThroughVariable;

ScratchVariable VariableOf(const Message& step, Inst value, Inst point) {
  return {step.variable_id(), step.variable_storage_class(), step.initializer_id(), value.type(),
          point.function()};
}

Verdict Check(const Context& context, const Message& step) {
  const Inst value = context.module().value(step.value_id());
  const Inst point = Find(context.module(), step.instruction_descriptor());
  return CheckInsertionPoint(point)
      .Require(value, "the value is missing")
      .Require(context.IsAvailable(value, point), "the value is not available there")
      .And(VariableOf(step, value, point).Check(context))
      .And(CheckNewUse(context, value, point));
}

void Apply(Context& context, const Message& step) {
  const Inst value = context.module().value(step.value_id());
  const Inst point = Find(context.module(), step.instruction_descriptor());
  const Id variable = VariableOf(step, value, point).Add(context).id();
  Editor editor = context.Edit();
  editor.InsertBefore(point, {Op::OpStore, 0, 0, {variable, value.id()}});
  const Inst synonym = editor.InsertBefore(
      point, {Op::OpLoad, value.type_id(), step.value_synonym_id(), {variable}});
  RecordSynonym(context, {synonym}, {value});
}

const RegisterTransformation kKind("Stores a value in a new variable, and loads it back.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
