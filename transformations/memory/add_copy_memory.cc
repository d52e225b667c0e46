// + %fresh = OpVariable %pointer Function|Private %initializer
//   ...
// + OpCopyMemory %fresh %source
//
// The contents of %fresh are irrelevant, unless they may be undefined.

#include "core/plugin.h"
#include "core/rules/memory.h"
#include "core/rules/variables.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddCopyMemory;

ScratchVariable TargetOf(const Message& step, Inst source, Inst point) {
  return {step.fresh_id(), step.storage_class(), step.initializer_id(), source.type().pointee(),
          point.function()};
}

Verdict Check(const Context& context, const Message& step) {
  const Inst source = context.module().value(step.source_id());
  const Inst point = Find(context.module(), step.instruction_descriptor());
  return CheckLoad(context, source, point).And(TargetOf(step, source, point).Check(context));
}

void Apply(Context& context, const Message& step) {
  const Inst source = context.module().value(step.source_id());
  const Inst point = Find(context.module(), step.instruction_descriptor());
  // Irrelevant memory may be handed to code that counts on its being defined.
  const bool stays_defined =
      context.IsDead(point) || context.definedness().LevelOfRead(context.flow(), source, point) ==
                                   Definedness::Level::kDefined;
  const Inst target = TargetOf(step, source, point).Add(context);
  context.Edit().InsertBefore(point, {Op::OpCopyMemory, 0, 0, {target.id(), source.id()}});
  if (stays_defined) context.facts().MarkPointeeIrrelevant(target);
}

const RegisterTransformation kKind("Copies memory into a new variable.", Check, Apply);

}  // namespace
}  // namespace morph
