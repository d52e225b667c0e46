// + %fresh = OpCompositeExtract %part %composite indices...
//
// %fresh equals that part.

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationCompositeExtract;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  return CheckPart(context, module.value(step.composite_id()), step.index(),
                   Find(module, step.instruction_to_insert_before()));
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Data part = {module.value(step.composite_id()), {step.index().begin(), step.index().end()}};
  const Inst result = context.Edit().InsertBefore(
      Find(module, step.instruction_to_insert_before()),
      NewInst{Op::OpCompositeExtract, part.type().id(), step.fresh_id(), {step.composite_id()}}
          .AddLiterals(part.path));
  RecordSynonym(context, {result}, part);
}

const RegisterTransformation kKind("Takes a part out of a composite.", Check, Apply);

}  // namespace
}  // namespace morph
