// + %variable = OpVariable %pointer Function|Private %initializer
//   ...
// - %copy = OpCopyObject %type %value
// + OpStore %variable %value
// + %copy = OpLoad %type %variable

#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/code_motion.h"
#include "core/rules/variables.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationReplaceCopyObjectWithStoreLoad;

ScratchVariable VariableOf(const Message& step, Inst copy) {
  return {step.fresh_variable_id(), step.variable_storage_class(), step.variable_initializer_id(),
          copy.type(), copy.function()};
}

Verdict Check(const Context& context, const Message& step) {
  const Inst copy = context.module().value(step.copy_object_result_id());
  const SmallVector<Decoration> decorations = DecorationsOf(copy);
  const bool all_suit = HasOnlyValueDecorations(copy);
  return Verdict()
      .Require(copy.Is(Op::OpCopyObject) && copy.block(), "the id is not that of an OpCopyObject")
      .And(VariableOf(step, copy).Check(context))
      .Vouch(all_suit, "a decoration may not suit a load")
      .Prove(all_suit, "a decoration may not suit a load")
      .Prove(decorations.empty() || step.keep_decorations(), "the copy's decorations are dropped");
}

void Apply(Context& context, const Message& step) {
  const Inst copy = context.module().value(step.copy_object_result_id());
  const Inst value = copy.operand(at::OpCopyObject::kOperand);
  const Id variable = VariableOf(step, copy).Add(context).id();
  Editor editor = context.Edit();
  editor.InsertBefore(copy, {Op::OpStore, 0, 0, {variable, value.id()}});
  editor.Replace(copy, {Op::OpLoad, copy.type_id(), copy.id(), {variable}});
  if (!step.keep_decorations()) editor.Transfer(Annotations::kDrop, copy, copy.id());
  RecordSynonym(context, {copy}, {value});
}

const RegisterTransformation kKind("Makes a copy go through a new variable.", Check, Apply);

}  // namespace
}  // namespace morph
