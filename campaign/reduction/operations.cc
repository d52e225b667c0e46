#include "campaign/reduction/operations.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "campaign/reduction/changes.h"
#include "core/io/status_macros.h"
#include "core/semantics/opcode.h"
#include "reducer/listing.h"
#include "spirv-tools/libspirv.h"

namespace morph::campaign {
namespace {

// Every shader has these.
bool IsScaffolding(Inst inst) {
  return inst.IsAccessChain() || inst.IsVariable() || inst.IsDebugInfo() ||
         inst.Is(Op::OpFunction, Op::OpFunctionParameter, Op::OpFunctionEnd, Op::OpLabel,
                 Op::OpBranch, Op::OpSelectionMerge, Op::OpReturn, Op::OpReturnValue,
                 Op::OpUnreachable, Op::OpLoad, Op::OpStore, Op::OpUndef);
}

// These may be the cause, but far more often they only make a wrong value show.
bool IsCarrier(Inst inst) {
  return ClassOf(inst.opcode()) == OpcodeClass::kConversion ||
         (inst.opcode() >= Op::OpIEqual && inst.opcode() <= Op::OpFUnordGreaterThanEqual) ||
         inst.Is(Op::OpSelect, Op::OpPhi, Op::OpBranchConditional, Op::OpSwitch, Op::OpLoopMerge,
                 Op::OpFunctionCall, Op::OpKill, Op::OpTerminateInvocation,
                 Op::OpDemoteToHelperInvocation, Op::OpImageWrite, Op::OpCompositeExtract,
                 Op::OpCompositeConstruct);
}

std::string NameOfOperation(Op opcode) {
  return absl::StrCat("Op", spvOpcodeString(static_cast<uint32_t>(opcode)));
}

// Signs and shapes are left out, since most bugs show with any, and reduction may end at either.
std::string NameOfOperation(Inst inst) {
  std::string name = NameOfOperation(inst.opcode());
  if (inst.Is(Op::OpExtInst)) absl::StrAppend(&name, inst.word(at::OpExtInst::kInstruction));
  if (inst.Is(Op::OpSpecConstantOp))
    absl::StrAppend(&name, NameOfOperation(semantics::Opcode::Of(inst).core).substr(2));
  std::set<uint32_t> widths = {inst.type().scalar().width()};
  for (uint32_t i = 0; i < inst.word_count(); ++i)
    widths.insert(inst.operand(i).type().scalar().width());
  for (uint32_t width : widths) {
    if (width != 0 && width != 32) absl::StrAppend(&name, ".", width);
  }
  return name;
}

// For a module that computes nothing.
bool IsTellingDeclaration(Inst inst) {
  if (inst.Is(Op::OpTypeFunction)) return inst.word_count() > 1;
  return inst.Is(Op::OpTypeMatrix, Op::OpTypeArray, Op::OpTypeImage, Op::OpTypeSampler,
                 Op::OpConstantNull, Op::OpSpecConstant, Op::OpSpecConstantOp, Op::OpUndef);
}

// Others that take the same operands, and let a wrong one show. They are not its near relations,
// which the same rule of a compiler is likely to cover.
std::vector<Op> SubstitutesFor(Op opcode) {
  switch (opcode) {
    case Op::OpIAdd:
    case Op::OpISub:
    case Op::OpIMul:
      return {Op::OpBitwiseXor, Op::OpBitwiseOr};
    case Op::OpUDiv:
    case Op::OpSDiv:
    case Op::OpUMod:
    case Op::OpSRem:
    case Op::OpSMod:
    case Op::OpShiftLeftLogical:
    case Op::OpShiftRightLogical:
    case Op::OpShiftRightArithmetic:
      return {Op::OpBitwiseXor, Op::OpIAdd};
    case Op::OpBitwiseAnd:
    case Op::OpBitwiseOr:
    case Op::OpBitwiseXor:
      return {Op::OpIAdd, Op::OpIMul};
    case Op::OpFAdd:
    case Op::OpFSub:
      return {Op::OpFMul};
    case Op::OpFMul:
    case Op::OpFDiv:
      return {Op::OpFAdd};
    case Op::OpLogicalAnd:
    case Op::OpLogicalOr:
      return {Op::OpLogicalEqual, Op::OpLogicalNotEqual};
    default:
      return {};
  }
}

absl::StatusOr<bool> IsReplaceable(
    Inst inst, const Words& words,
    absl::FunctionRef<absl::StatusOr<bool>(const Words&)> still_shows) {
  for (Op substitute : SubstitutesFor(inst.opcode())) {
    Listing other = ListingOf(inst.module());
    std::ranges::find(other, inst.id(), &NewInst::result)->opcode = substitute;
    MORPH_ASSIGN_OR_RETURN(const bool shows,
                           still_shows(WordsOf(other, words, inst.module().id_bound())));
    if (shows) return true;
  }
  return false;
}

// It only turns what is loaded into the type that is wanted.
bool IsFetch(Inst inst) {
  if (inst.Is(Op::OpLoad) || inst.IsConstant()) return true;
  if (ClassOf(inst.opcode()) != OpcodeClass::kConversion &&
      !inst.Is(Op::OpCompositeConstruct, Op::OpINotEqual)) {
    return false;
  }
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    if (!IsFetch(inst.operand(i))) return false;
  }
  return true;
}

using StillShows = absl::FunctionRef<absl::StatusOr<bool>(const Words&)>;

// Reduction would have put a constant in place of an operand, had the bug not needed that very one.
absl::Status AddOperands(Inst inst, const Words& words, StillShows still_shows,
                         std::set<std::string>& names) {
  // These take whatever there is.
  if (inst.Is(Op::OpPhi, Op::OpFunctionCall, Op::OpSwitch, Op::OpCompositeConstruct) ||
      ClassOf(inst.opcode()) == OpcodeClass::kNonUniform)
    return absl::OkStatus();
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    const Inst operand = inst.operand(i);
    const bool is_loop_value = operand.Is(Op::OpPhi) && operand.block().is_loop_header();
    if (!operand.function() || IsScaffolding(operand) || is_loop_value || IsFetch(operand))
      continue;
    MORPH_ASSIGN_OR_RETURN(const bool is_replaceable, IsReplaceable(operand, words, still_shows));
    if (!is_replaceable) names.insert(NameOfOperation(operand));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::set<std::string>> Causes(const Module& module, const Words& words,
                                             StillShows still_shows,
                                             absl::FunctionRef<bool(Inst)> is_suspect) {
  std::set<std::string> names;
  for (Inst inst : module.instructions()) {
    if (!(inst.function() || inst.Is(Op::OpSpecConstantOp)) || IsScaffolding(inst) ||
        !is_suspect(inst))
      continue;
    MORPH_ASSIGN_OR_RETURN(const bool is_replaceable, IsReplaceable(inst, words, still_shows));
    if (is_replaceable) continue;
    names.insert(NameOfOperation(inst));
    MORPH_RETURN_IF_ERROR(AddOperands(inst, words, still_shows, names));
  }
  return names;
}

// If only accesses and jumps have changed, the bug is known by those and by what lies around them.
std::set<std::string> ChangedScaffolding(const Module& module, const Changes& changes) {
  std::set<std::string> accesses, others, surroundings;
  for (Inst inst : module.instructions()) {
    if (inst.Is(Op::OpLoopMerge, Op::OpSwitch, Op::OpFunctionCall, Op::OpControlBarrier)) {
      surroundings.insert(NameOfOperation(inst.opcode()));
    }
    const bool is_access = inst.Is(Op::OpLoad, Op::OpStore, Op::OpBranch);
    if ((is_access || inst.IsAccessChain() || inst.Is(Op::OpVariable, Op::OpConstantComposite)) &&
        changes.IsChanged(inst)) {
      (is_access ? accesses : others)
          .insert(inst.IsAccessChain() ? "OpAccessChain" : NameOfOperation(inst.opcode()));
    }
  }
  if (accesses.empty()) return others;
  accesses.merge(surroundings);
  return accesses;
}

absl::StatusOr<std::set<std::string>> ChangedCauses(const Module& module, const Words& words,
                                                    const Changes& changes,
                                                    StillShows still_shows) {
  for (const bool takes_carriers : {false, true}) {
    MORPH_ASSIGN_OR_RETURN(std::set<std::string> causes,
                           Causes(module, words, still_shows, [&](Inst inst) {
                             return IsCarrier(inst) == takes_carriers && changes.IsChanged(inst);
                           }));
    if (causes.empty()) continue;
    for (Inst inst : module.instructions()) {
      // A value that nothing uses is only still there because the bug needs it, or because a wrong
      // operand shows there as undefined behaviour.
      if (inst.block() && inst.IsValue() && inst.uses().empty() && !IsScaffolding(inst) &&
          !HasEffect(inst.opcode(), true) &&
          !inst.Is(Op::OpUDiv, Op::OpSDiv, Op::OpUMod, Op::OpSRem, Op::OpSMod, Op::OpConvertFToS,
                   Op::OpConvertFToU)) {
        causes.insert(NameOfOperation(inst));
      }
    }
    return causes;
  }
  return ChangedScaffolding(module, changes);
}

uint64_t KindOf(Inst inst) {
  const uint32_t number = inst.Is(Op::OpExtInst) ? inst.word(at::OpExtInst::kInstruction) : 0;
  return uint64_t{number} << 32 | static_cast<uint32_t>(inst.opcode());
}

}  // namespace

absl::StatusOr<std::set<std::string>> TellingOperations(
    const Words& reduced, const Words& emitted,
    absl::FunctionRef<absl::StatusOr<bool>(const Words&)> still_shows) {
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(reduced));
  if (!emitted.empty()) {
    MORPH_ASSIGN_OR_RETURN(const Module other, Module::Parse(emitted));
    MORPH_ASSIGN_OR_RETURN(std::set<std::string> causes,
                           ChangedCauses(module, reduced, Changes(other), still_shows));
    if (!causes.empty()) return causes;
  }
  MORPH_ASSIGN_OR_RETURN(
      std::set<std::string> causes,
      Causes(module, reduced, still_shows, [](Inst inst) { return !IsCarrier(inst); }));
  if (!causes.empty()) return causes;
  std::set<std::string> carriers, declarations;
  for (Inst inst : module.instructions()) {
    if (IsCarrier(inst)) carriers.insert(NameOfOperation(inst));
    if (IsTellingDeclaration(inst)) declarations.insert(NameOfOperation(inst));
  }
  return carriers.empty() ? declarations : carriers;
}

std::set<std::string> EffectsOn(const std::set<std::string>& operations, const Words& reduced,
                                const Words& emitted) {
  const absl::StatusOr<Module> before = Module::Parse(reduced), after = Module::Parse(emitted);
  if (!before.ok() || !after.ok()) return {};
  std::set<std::string> effects;
  std::set<uint64_t> kinds;
  bool is_rewritten = false;
  for (Inst inst : before->instructions()) {
    const Inst other = after->def(inst.id());
    if (inst.Is(Op::OpFunction) && inst.function().IsEntryPoint() && !other.Is(Op::OpFunction))
      return {};
    kinds.insert(KindOf(inst));
    is_rewritten |= other.function() && !other.Is(Op::OpCopyObject) &&
                    operations.contains(NameOfOperation(inst)) && Changes(*after).IsChanged(inst);
  }
  for (Inst inst : after->instructions()) {
    // A new id, since an operation that is rewritten in its place may become any of its relations.
    if (inst.function() && !IsScaffolding(inst) &&
        !inst.Is(Op::OpCopyObject, Op::OpBitcast, Op::OpPhi) && !before->def(inst.id()) &&
        !kinds.contains(KindOf(inst))) {
      effects.insert(NameOfOperation(inst));
    }
  }
  if (effects.empty() && is_rewritten) effects.insert("rewritten");
  return effects;
}

Pattern::Pattern(const Module& reduced, const std::set<std::string>& operations) {
  for (Inst inst : reduced.instructions()) {
    if (!operations.contains(NameOfOperation(inst)) ||
        (!inst.function() && !IsTellingDeclaration(inst)))
      continue;
    least_words_[KindOf(inst)] = inst.word_count();
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (operations.contains(NameOfOperation(inst.operand(i))))
        pairs_.emplace(KindOf(inst), KindOf(inst.operand(i)));
    }
  }
}

int Pattern::CountIn(const Module& module) const {
  int count = 0;
  for (Inst inst : module.instructions()) {
    const auto least = least_words_.find(KindOf(inst));
    if (least == least_words_.end()) continue;
    count += pairs_.empty() && (inst.function() || inst.word_count() >= least->second);
    for (uint32_t i = 0; i < inst.word_count(); ++i)
      count += pairs_.contains({KindOf(inst), KindOf(inst.operand(i))});
  }
  return count;
}

std::set<std::string> AddedOpcodes(const Module& original, const Module& variant) {
  std::map<Op, int> added;
  for (Inst inst : variant.instructions())
    added[inst.opcode()] += inst.function() && !IsScaffolding(inst);
  for (Inst inst : original.instructions()) --added[inst.opcode()];
  std::set<std::string> names;
  for (const auto& [opcode, count] : added) {
    if (count > 0) names.insert(NameOfOperation(opcode));
  }
  return names;
}

}  // namespace morph::campaign
