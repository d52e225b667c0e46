// + %fresh = OpTypeStruct %members...

#include "core/plugin.h"
#include "core/rules/composites.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddTypeStruct;

Verdict Check(const Context& context, const Message& step) {
  Verdict verdict = Verdict().Require(step.member_type_id_size() <= int{kMaxStructMembers},
                                      "there are too many members");
  for (Id member : step.member_type_id()) {
    verdict = verdict.And(CheckComponentType(context, context.module().type(member)));
  }
  return verdict;
}

void Apply(Context& context, const Message& step) {
  context.Edit().AddGlobal(
      NewInst{Op::OpTypeStruct, 0, step.fresh_id()}.AddIds(step.member_type_id()));
}

const RegisterTransformation kKind("Declares a struct type.", Check, Apply, StepRole::kSupporting);

}  // namespace
}  // namespace morph
