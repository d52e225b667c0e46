// Parameter i becomes the one that was at permutation[i], in the function, its type and every call.

#include <cstdint>
#include <vector>

#include "core/plugin.h"
#include "core/rules/signatures.h"
#include "proto/functions.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationPermuteFunctionParameters;

Verdict Check(const Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  return CheckSignatureIsFree(function).Require(
      IsPermutation(step.permutation(), function.Parameters().size()),
      "the list is not a permutation of the parameters");
}

void Apply(Context& context, const Message& step) {
  const Function function = context.module().function(step.function_id());
  Editor editor = context.Edit();
  const SmallVector<Inst> parameters = function.Parameters();
  Inst previous = function.definition();
  for (uint32_t index : step.permutation()) {
    editor.MoveAfter(previous, parameters[index]);
    previous = parameters[index];
  }
  for (Inst call : function.Calls()) {
    SmallVector<Operand> operands = {function.id()};
    for (uint32_t index : step.permutation()) {
      operands.push_back(call.word(at::OpFunctionCall::kArgument0 + index));
    }
    editor.SetOperands(call, operands);
  }
  UpdateFunctionType(context, function, step.function_type_fresh_id());
}

const RegisterTransformation kKind("Reorders a function's parameters.", Check, Apply);

}  // namespace
}  // namespace morph
