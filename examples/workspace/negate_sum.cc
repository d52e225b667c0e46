//   %sum = OpIAdd %int %x %y
// + %fresh = OpSNegate %int %sum

#include "core/plugin.h"
#include "steps.pb.h"

namespace morph {
namespace {

Verdict Check(const Context& context, const mycc::NegateSum& step) {
  return Verdict().Require(context.module().def(step.sum_id()).Is(Op::OpIAdd), "it is not a sum");
}

void Apply(Context& context, const mycc::NegateSum& step) {
  const Inst sum = context.module().def(step.sum_id());
  context.Edit().InsertAfter(sum, {Op::OpSNegate, sum.type_id(), step.fresh_id(), {sum.id()}});
}

const RegisterTransformation kKind("Negates a sum, and leaves the result unused.", Check, Apply);

}  // namespace
}  // namespace morph
