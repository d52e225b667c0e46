#include "core/rules/signatures.h"

#include "absl/types/span.h"
#include "core/analysis/call_graph.h"
#include "core/context.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/verdict.h"

namespace morph {

Verdict CheckSignatureIsFree(Function function) {
  return Verdict()
      .Require(function, "the function is missing")
      .Require(!function.IsEntryPoint(), "the function is an entry point")
      .Require(IsInternal(function), "the function is imported, exported or used as a value");
}

NewInst SignatureWith(Function function, absl::Span<const Id> parameter_types) {
  return NewInst{Op::OpTypeFunction, 0, 0, {function.definition().type_id()}}.AddIds(
      parameter_types);
}

void UpdateFunctionType(Context& context, Function function, Id fresh_id) {
  SmallVector<Id> parameter_types;
  for (Inst parameter : function.Parameters()) parameter_types.push_back(parameter.type_id());
  const Type old_type = function.type();
  if (old_type.WordsFrom(at::OpTypeFunction::kParameter0Type) == parameter_types) return;

  Editor editor = context.Edit();
  NewInst signature = SignatureWith(function, parameter_types);
  const bool is_only_user = !(*old_type.uses().begin()).next() && old_type.annotations().empty();
  Inst new_type = context.FindType(signature);
  if (!new_type && is_only_user) {
    editor.SetOperands(old_type, signature.operands);
    editor.MoveToEndOfGlobals(old_type);
    return;
  }
  signature.result = fresh_id;
  if (!new_type) new_type = editor.AddGlobal(signature);
  editor.SetOperand(function.definition().use(at::OpFunction::kFunctionType), new_type.id());
  if (is_only_user) editor.Remove(old_type);
}

}  // namespace morph
