// + %fresh = any operation on values
//
// Its operands must be guarded, as %x & 31 is for a shift and %x | 1 for a divisor.

#include "core/plugin.h"
#include "core/rules/raw_instructions.h"
#include "proto/operations.pb.h"
#include "transformations/operations/injected.h"

namespace morph {
namespace {

using Message = proto::TransformationInjectOperation;

Verdict Check(const Context& context, const Message& step) {
  return CheckInjected(context, Decode(step.instruction()),
                       Find(context.module(), step.insert_before()));
}

void Apply(Context& context, const Message& step) {
  const NewInst inst = Decode(step.instruction());
  const Definedness::Level level = LevelOfInjected(context, inst);
  context.definedness().Declare(
      context.Edit().InsertBefore(Find(context.module(), step.insert_before()), inst), level);
}

const RegisterTransformation kKind("Computes a new value from others.", Check, Apply);

}  // namespace
}  // namespace morph
