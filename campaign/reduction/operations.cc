#include "campaign/reduction/operations.h"

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/io/status_macros.h"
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
                 Op::OpFunctionCall, Op::OpCompositeExtract, Op::OpCompositeConstruct);
}

std::string NameOf(Op opcode) {
  return absl::StrCat("Op", spvOpcodeString(static_cast<uint32_t>(opcode)));
}

// Signs and shapes are left out, since most bugs show with any, and reduction may end at either.
std::string NameOf(Inst inst) {
  std::string name = NameOf(inst.opcode());
  if (inst.Is(Op::OpExtInst)) absl::StrAppend(&name, inst.word(at::OpExtInst::kInstruction));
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
      return {Op::OpBitwiseXor, Op::OpBitwiseOr};
    case Op::OpIMul:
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
  constexpr size_t kHeaderWords = 5;
  for (Op substitute : SubstitutesFor(inst.opcode())) {
    Words other = words;
    for (size_t i = kHeaderWords; i < other.size(); i += other[i] >> 16) {
      if (static_cast<Op>(other[i] & 0xFFFF) != inst.opcode() || other[i + 2] != inst.id())
        continue;
      other[i] = (other[i] & ~0xFFFFU) | static_cast<uint32_t>(substitute);
    }
    MORPH_ASSIGN_OR_RETURN(const bool shows, still_shows(other));
    if (shows) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<std::set<std::string>> TellingOperations(
    const Words& reduced, absl::FunctionRef<absl::StatusOr<bool>(const Words&)> still_shows) {
  MORPH_ASSIGN_OR_RETURN(const Module module, Module::Parse(reduced));
  std::set<std::string> operations, carriers, declarations;
  for (Inst inst : module.instructions()) {
    if (IsTellingDeclaration(inst)) declarations.insert(NameOf(inst));
    if (!inst.function() || IsScaffolding(inst)) continue;
    if (IsCarrier(inst)) {
      carriers.insert(NameOf(inst));
      continue;
    }
    MORPH_ASSIGN_OR_RETURN(const bool is_replaceable, IsReplaceable(inst, reduced, still_shows));
    if (is_replaceable) continue;
    operations.insert(NameOf(inst));
    // Reduction would have put a constant there, had the bug not needed this very operand.
    for (uint32_t i = 0; i < inst.word_count(); ++i) {
      if (IsCarrier(inst.operand(i))) operations.insert(NameOf(inst.operand(i)));
    }
  }
  return !operations.empty() ? operations : !carriers.empty() ? carriers : declarations;
}

std::set<std::string> AddedOpcodes(const Module& original, const Module& variant) {
  std::map<Op, int> added;
  for (Inst inst : variant.instructions())
    added[inst.opcode()] += inst.function() && !IsScaffolding(inst);
  for (Inst inst : original.instructions()) --added[inst.opcode()];
  std::set<std::string> names;
  for (const auto& [opcode, count] : added) {
    if (count > 0) names.insert(NameOf(opcode));
  }
  return names;
}

}  // namespace morph::campaign
