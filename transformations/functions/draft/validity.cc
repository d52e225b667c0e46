#include "transformations/functions/draft/validity.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "core/ir/decorations.h"
#include "core/rules/instruction_types.h"
#include "core/rules/values.h"
#include "transformations/functions/draft/structure.h"

namespace morph {
namespace {

// No hint, or one of the two that take no parameter and promise nothing.
bool IsMereHint(uint32_t control) { return control <= 2; }

// For each operand: 'b' for one of the draft's blocks, 'i' for another id, or 'l' for a literal.
std::string KindsOfOperands(Inst inst) {
  std::string kinds;
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    kinds += !inst.IsIdWord(i) ? 'l' : inst.operand(i).Is(Op::OpLabel) ? 'b' : 'i';
  }
  return kinds;
}

bool Repeats(std::string_view kinds, std::string_view group) {
  while (kinds.starts_with(group)) kinds.remove_prefix(group.size());
  return kinds.empty();
}

bool HasPlainSignature(const Draft& draft) {
  const Context& context = draft.recipient();
  const Inst definition = draft.function().definition();
  const Type result = context.module().type(definition.type_id());
  const Type type = context.module().type(definition.word(at::OpFunction::kFunctionType));
  SmallVector<Id> signature = {result.id()};
  for (Inst parameter : draft.function().Parameters()) {
    const Type passed = draft.TypeOf(parameter.id());
    if (!IsPlain(context, passed) && !IsPlainPointer(context, passed)) return false;
    signature.push_back(passed.id());
  }
  return KindsOfOperands(definition) == "li" &&
         IsMereHint(definition.word(at::OpFunction::kFunctionControl)) &&
         (result.is_void() || IsPlain(context, result)) && type.Is(Op::OpTypeFunction) &&
         type.WordsFrom(at::OpTypeFunction::kReturnType) == signature;
}

bool IsPlainPhi(const Draft& draft, Inst phi) {
  const Type type = draft.TypeOf(phi.id());
  if (!phi.previous().Is(Op::OpLabel, Op::OpPhi) || !Repeats(KindsOfOperands(phi), "ib") ||
      !IsPlain(draft.recipient(), type)) {
    return false;
  }
  absl::flat_hash_set<Id> parents;
  for (Block parent : phi.block().Predecessors()) parents.insert(parent.id());
  // The validator counts a switch once for each of its cases that leads here.
  if (parents.empty() || parents.size() != phi.block().Predecessors().size()) return false;
  for (uint32_t i = 0; i < phi.word_count(); i += 2) {
    if (draft.TypeOf(phi.word(i)) != type || parents.erase(phi.word(i + 1)) == 0) return false;
  }
  return parents.empty();
}

bool IsPlainSwitch(const Draft& draft, Inst inst) {
  const std::string kinds = KindsOfOperands(inst);
  const Type selector = draft.TypeOf(inst.word(at::OpSwitch::kSelector));
  constexpr uint32_t kMostCases = 16383;
  absl::flat_hash_set<uint32_t> values;
  for (uint32_t i = at::OpSwitch::kTarget; i < inst.word_count(); i += 2) {
    if (!values.insert(inst.word(i)).second) return false;
  }
  return kinds.starts_with("ib") && Repeats(kinds.substr(at::OpSwitch::kTarget), "lb") &&
         selector.is_int() && selector.width() == 32 && values.size() <= kMostCases;
}

bool IsPlainControlFlow(const Draft& draft, Inst inst) {
  const Module& module = draft.recipient().module();
  const std::string kinds = KindsOfOperands(inst);
  const Type result = module.type(draft.function().definition().type_id());
  switch (inst.opcode()) {
    case Op::OpSelectionMerge:
      return kinds == "bl" && inst.block().merge() == inst &&
             IsMereHint(inst.word(at::OpSelectionMerge::kSelectionControl));
    case Op::OpLoopMerge:
      return kinds == "bbl" && inst.block().merge() == inst &&
             IsMereHint(inst.word(at::OpLoopMerge::kLoopControl));
    case Op::OpBranch:
      return kinds == "b";
    case Op::OpBranchConditional:
      return kinds == "ibb" &&
             draft.TypeOf(inst.word(at::OpBranchConditional::kCondition)).is_bool();
    case Op::OpSwitch:
      return IsPlainSwitch(draft, inst);
    case Op::OpReturn:
      return kinds.empty() && result.is_void();
    case Op::OpReturnValue:
      return kinds == "i" && !result.is_void() &&
             draft.TypeOf(inst.word(at::OpReturnValue::kValue)) == result;
    case Op::OpKill:
      return kinds.empty() && module.Has(spv::Capability::Shader);
    default:
      return kinds.empty() && inst.Is(Op::OpUnreachable);
  }
}

bool IsPlainInstruction(const Draft& draft, Inst inst) {
  if (inst.Is(Op::OpFunction)) return HasPlainSignature(draft);
  if (inst.Is(Op::OpFunctionParameter)) return inst.word_count() == 0;
  if (inst.Is(Op::OpLabel, Op::OpFunctionEnd)) return inst.word_count() == 0 && !inst.type_id();
  if (inst.Is(Op::OpPhi)) return IsPlainPhi(draft, inst);
  if (inst.IsMerge() || IsTerminator(inst.opcode())) {
    return !inst.id() && !inst.type_id() && IsPlainControlFlow(draft, inst);
  }
  if (inst.Is(Op::OpVariable) && (inst.block() != draft.function().entry() ||
                                  !inst.previous().Is(Op::OpLabel, Op::OpVariable))) {
    return false;
  }
  return IsWellTyped(draft.recipient(), inst.Copy(), draft.definitions());
}

bool CanUseItsOperands(const Draft& draft, Inst inst) {
  for (uint32_t i = 0; inst.block() && i < inst.word_count(); ++i) {
    if (!inst.IsIdWord(i)) continue;
    const Inst value = draft.def(inst.word(i));
    if (draft.Defines(inst.word(i))) {
      if (value.Is(Op::OpLabel, Op::OpFunctionParameter)) continue;
      if (!draft.flow().StrictlyDominates(value, inst.use(i).point())) return false;
    } else if (!value.Is(Op::OpFunction, Op::OpExtInstImport)) {
      if (!value.module().IsGlobal(value) || !CheckNewUse(value).is_certain() ||
          !(value.IsConstant() || value.Is(Op::OpUndef, Op::OpVariable))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

const char* UncheckedRuleOf(const Draft& draft) {
  if (draft.function().definition().module().inst_bound() > kMaxLocalVariables) {
    return "the function has too many variables";
  }
  for (Inst inst : draft.instructions()) {
    if (!IsPlainInstruction(draft, inst)) return "an instruction is not valid in the module";
  }
  if (!HasPlainStructure(draft.flow(), draft.function())) return "the control flow is not valid";
  for (Inst inst : draft.instructions()) {
    if (!CanUseItsOperands(draft, inst)) return "an operand is not available";
  }
  return nullptr;
}

}  // namespace morph
