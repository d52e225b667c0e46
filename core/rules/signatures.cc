#include "core/rules/signatures.h"

#include <algorithm>
#include <cstdint>

#include "absl/types/span.h"
#include "core/analysis/call_graph.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/editor.h"
#include "core/ir/module.h"
#include "core/rules/values.h"
#include "core/verdict.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

namespace morph {
namespace {

using spv::StorageClass;

bool HasPhysicalPointers(const Module& module) {
  if (!module.Has(spv::Capability::Addresses)) return false;
  Inst inst = *module.instructions().begin();
  while (inst && !inst.Is(Op::OpMemoryModel)) inst = inst.next();
  const auto model =
      static_cast<spv::AddressingModel>(inst.word(at::OpMemoryModel::kAddressingModel));
  return model == spv::AddressingModel::Physical32 || model == spv::AddressingModel::Physical64;
}

bool IsPlainData(Traits traits) {
  return traits.is_data() && !traits.Has(Traits::kBlock | Traits::kBuiltIn);
}

bool CanPassPointerTo(const Context& context, Type pointer) {
  const Traits pointee = context.TraitsOf(pointer.pointee());
  switch (pointer.storage_class()) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Workgroup:
      return IsPlainData(pointee);
    case StorageClass::UniformConstant:
      return pointee.flags == Traits::kOpaque;
    default:
      return false;
  }
}

// The function's last variable, or its first label if it has none.
Inst EndOfVariables(Function function) {
  Inst last = function.entry().label();
  while (const Inst variable = PhiOrVariableAt(last.next())) last = variable;
  return last;
}

// The function's type with other parameters, and no result id.
NewInst SignatureWith(Function function, absl::Span<const Id> parameter_types) {
  return NewInst{Op::OpTypeFunction, 0, 0, {function.definition().type_id()}}.AddIds(
      parameter_types);
}

}  // namespace

Verdict CheckSignatureIsFree(Function function) {
  return Verdict()
      .Require(function, "the function is missing")
      .Require(!function.IsEntryPoint(), "the function is an entry point")
      .Require(IsInternal(function), "the function is imported, exported or used as a value");
}

Verdict CheckArgument(const Context& context, Inst value, Inst point) {
  const Verdict verdict = Verdict()
                              .Require(context.IsAvailable(value, point),
                                       "an argument is missing, or not available at its call")
                              .And(CheckNewUse(context, value, point));
  if (!value.type().is_pointer()) {
    return verdict.Vouch(IsPlainData(context.TraitsOf(value.type())),
                         "that type may not be passed");
  }
  if (HasPhysicalPointers(context.module())) return verdict;
  const bool is_whole = value.Is(Op::OpVariable, Op::OpFunctionParameter);
  return verdict.Prove(is_whole, "a pointer argument may alias another")
      .Vouch(is_whole, "a pointer argument is not a variable or a parameter")
      .Vouch(CanPassPointerTo(context, value.type()), "that pointer may not be passed");
}

Verdict CheckParameterCanGo(Inst parameter) {
  Verdict verdict = Verdict()
                        .Require(parameter.Is(Op::OpFunctionParameter), "a parameter is missing")
                        .And(CheckSignatureIsFree(parameter.function()))
                        .Vouch(HasOnlyDecorations(parameter, {spv::Decoration::RelaxedPrecision,
                                                              spv::Decoration::NonUniform}),
                               "a decoration suits only a parameter");
  const Inst start = EndOfVariables(parameter.function());
  for (Use use : parameter.uses()) {
    // Debug information may declare a parameter, or use it among the variables.
    if (use.user().IsDebugInfo() &&
        (use.user().IsBefore(start) || use.user().word(at::OpExtInst::kInstruction) ==
                                           NonSemanticShaderDebugInfo100DebugDeclare)) {
      verdict = verdict.Vouch(false, "debug information needs the parameter");
    }
  }
  return verdict;
}

bool HasOnlyDecorations(Inst value, absl::Span<const spv::Decoration> kinds) {
  return std::ranges::all_of(DecorationsOf(value), [&](const Decoration& decoration) {
    return std::ranges::count(kinds, decoration.kind) > 0;
  });
}

bool WouldSpoil(const Context& context, Inst value, Inst receiver) {
  return context.definedness().Of(value) == Definedness::Level::kUndefined &&
         context.definedness().Of(receiver) != Definedness::Level::kUndefined;
}

uint32_t ArgumentPosition(Inst parameter) {
  const SmallVector<Inst> parameters = parameter.function().Parameters();
  return at::OpFunctionCall::kArgument0 +
         (std::ranges::find(parameters, parameter) - parameters.begin());
}

void RemoveArguments(Context& context, Inst call, absl::Span<const uint32_t> positions) {
  SmallVector<Operand> kept;
  for (uint32_t i = 0; i < call.word_count(); ++i) {
    if (std::ranges::count(positions, i) == 0) kept.push_back(call.word(i));
  }
  context.Edit().SetOperands(call, kept);
}

Inst AppendParameter(Context& context, Function function, Id type, Id fresh_id) {
  const SmallVector<Inst> parameters = function.Parameters();
  return context.Edit().InsertAfter(parameters.empty() ? function.definition() : parameters.back(),
                                    {Op::OpFunctionParameter, type, fresh_id});
}

void TurnParameterInto(Context& context, Inst parameter, const NewInst& definition) {
  context.Edit().MoveAfter(EndOfVariables(parameter.function()), parameter);
  context.Edit().Replace(parameter, definition);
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
