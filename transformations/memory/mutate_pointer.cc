// + %fresh = OpLoad %pointee %pointer
// + OpStore %pointer %zero
// + OpStore %pointer %fresh

#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "core/rules/memory.h"
#include "core/rules/zeros.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMutatePointer;

// Any value is sound, but later steps can only vary an irrelevant one.
Inst FindFiller(const Context& context, Type type) {
  const Inst irrelevant = FindZero(context, type, Relevance::kIrrelevant);
  return irrelevant ? irrelevant : FindZero(context, type, Relevance::kRelevant);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst pointer = context.module().value(step.pointer_id());
  const Inst point = Find(context.module(), step.insert_before());
  const Inst filler = FindFiller(context, pointer.type().pointee());
  return CheckWritable(context, pointer, point)
      .Require(filler, "there is no zero of the pointee type")
      .Prove(context.IsDead(point) || IsInvocationPrivate(pointer),
             "another invocation may see the memory")
      .And(CheckLoad(context, pointer, point))
      .And(CheckNewUse(filler));
}

void Apply(Context& context, const Message& step) {
  const Id pointer = step.pointer_id();
  const Type type = context.module().value(pointer).type().pointee();
  const Inst point = Find(context.module(), step.insert_before());
  Editor editor = context.Edit();
  editor.InsertBefore(point, {Op::OpLoad, type.id(), step.fresh_id(), {pointer}});
  editor.InsertBefore(point, {Op::OpStore, 0, 0, {pointer, FindFiller(context, type).id()}});
  editor.InsertBefore(point, {Op::OpStore, 0, 0, {pointer, step.fresh_id()}});
}

const RegisterTransformation kKind("Overwrites memory, and then restores it.", Check, Apply);

}  // namespace
}  // namespace morph
