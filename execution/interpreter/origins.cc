#include "execution/interpreter/origins.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/ir/decorations.h"
#include "core/semantics/table.h"
#include "execution/interpreter/address_bits.h"
#include "execution/interpreter/decoder.h"
#include "spirv/unified1/NonSemanticShaderDebugInfo100.h"

namespace morph::interpreter {
namespace {

constexpr uint32_t kMaxOperandsShown = 6;

bool IsDebug(Inst inst, NonSemanticShaderDebugInfo100Instructions number) {
  return inst.Is(Op::OpExtInst) &&
         inst.word(at::OpExtInst::kInstruction) == static_cast<uint32_t>(number) &&
         inst.operand(at::OpExtInst::kSet).StringAt(0).starts_with("NonSemantic.Shader.DebugInfo");
}

// Empty if the module does not say.
std::string SourceLine(Inst inst) {
  const auto spell = [](Inst file, uint64_t line) {
    const std::string name = absl::Utf8SafeCHexEscape(file.StringAt(at::OpString::kString));
    return absl::StrCat(" (", name.empty() ? "line " : name + ":", line, ")");
  };
  for (Inst earlier = inst.previous(); earlier; earlier = earlier.previous()) {
    if (earlier.Is(Op::OpLine)) {
      return spell(earlier.operand(at::OpLine::kFile), earlier.word(at::OpLine::kLine));
    }
    if (IsDebug(earlier, NonSemanticShaderDebugInfo100DebugLine)) {
      constexpr uint32_t kFirst = at::OpExtInst::kOperand1;
      return spell(earlier.operand(kFirst).operand(kFirst),
                   earlier.operand(kFirst + 1).ConstantBits());
    }
    if (earlier.Is(Op::OpNoLine) || IsTerminator(earlier.opcode()) ||
        IsDebug(earlier, NonSemanticShaderDebugInfo100DebugNoLine)) {
      break;
    }
  }
  return "";
}

std::string WhyUndefined(Inst inst) {
  if (inst.Is(Op::OpLoad, Op::OpCopyMemory) || ClassOf(inst.opcode()) == OpcodeClass::kAtomic) {
    const std::string name = NameOf(RootOf(inst.operand(inst.Is(Op::OpCopyMemory) ? 1 : 0)));
    return absl::StrCat("a read of ", name.empty() ? "memory" : "\"" + name + "\"",
                        " where nothing was written");
  }
  if (const semantics::Row* row = RowOf(semantics::Opcode::Of(inst))) {
    std::string why;
    for (const semantics::Domain& domain : DomainsOf(*row, inst.module(), inst)) {
      if (domain.outside != semantics::Outside::kPoison && !inst.IsConstant()) continue;
      absl::StrAppend(&why, why.empty() ? "" : ", or ", domain.violation);
    }
    if (!why.empty()) return why;
  }
  if (inst.Is(Op::OpImageSampleImplicitLod, Op::OpImageSampleProjImplicitLod) ||
      ClassOf(inst.opcode()) == OpcodeClass::kDerivative) {
    return "a derivative in divergent control flow";
  }
  switch (ClassOf(inst.opcode())) {
    case OpcodeClass::kImage:
      return "a texel outside its image, or of the wrong type";
    case OpcodeClass::kNonUniform:
      return "a lane that is not active";
    default:
      return "a value that is left undefined";
  }
}

bool TakesMatrix(Inst inst) {
  const Type first = inst.operand(0).type();
  return first.Is(Op::OpTypeCooperativeMatrixKHR) ||
         inst.type().Is(Op::OpTypeCooperativeMatrixKHR) ||
         first.pointee().Is(Op::OpTypeCooperativeMatrixKHR);
}

std::string WhyFragile(Inst inst) {
  if (HasDecoration(inst, spv::Decoration::RelaxedPrecision) || inst.Is(Op::OpStore)) {
    return "a value that relaxed precision, or another order of invocations, may change";
  }
  if (std::string_view(spv::OpToString(inst.opcode())).starts_with("OpRayQuery")) {
    return "a ray near an edge or an end, or the order in which a driver meets triangles";
  }
  if (inst.Is(Op::OpCooperativeMatrixLengthKHR) || TakesMatrix(inst)) {
    return "how a driver shares out or computes a cooperative matrix";
  }
  const bool is_on_integers =
      inst.operand(0).type().scalar().is_int() && RowOf(semantics::Opcode::Of(inst)) != nullptr;
  if (is_on_integers && inst.module().Has(spv::Capability::PhysicalStorageBufferAddresses)) {
    return "the bits of a device address, or of a float that a driver may round another way";
  }
  switch (ClassOf(inst.opcode())) {
    case OpcodeClass::kAtomic:
      return "the order of invocations";
    case OpcodeClass::kNonUniform:
      return "which invocations are active together";
    case OpcodeClass::kDerivative:
      return "a derivative in control flow that is not uniform over its primitive";
    case OpcodeClass::kImage:
      return "a coordinate, a level or a texel that a driver may round another way";
    case OpcodeClass::kMemory:
      return "an input or a value that drivers may give differently";
    default:
      return "a float that a driver may round, regroup or overflow another way";
  }
}

}  // namespace

Origin Origins::Number(Inst inst) {
  Origin& number = numbers_[{&inst.module(), inst.index()}];
  if (number == 0 && insts_.size() < std::numeric_limits<Origin>::max()) {
    insts_.push_back(inst);
    number = insts_.size();
  }
  return number;
}

std::string Origins::Explain(const Cell& cell) const {
  const bool is_undefined = cell.doubts & kUndefined;
  if (OriginOf(cell) == 0) {
    if (cell.doubts & kAddressBits) return "where a driver places its buffers";
    return is_undefined ? "an output that is not written, or not of its format's type"
                        : "which pixels a driver shades, or how it stores them";
  }
  const Inst inst = insts_[OriginOf(cell) - 1];
  return absl::StrCat(is_undefined ? WhyUndefined(inst) : WhyFragile(inst), ", at ",
                      DescribeInstruction(inst));
}

std::string DescribeInstruction(Inst inst) {
  std::string text = inst.id() != 0 ? absl::StrCat("%", inst.id(), " = ") : "";
  absl::StrAppend(&text, spv::OpToString(inst.opcode()));
  if (inst.type_id() != 0) absl::StrAppend(&text, " %", inst.type_id());
  for (uint32_t i = 0; i < std::min(inst.word_count(), kMaxOperandsShown); ++i) {
    absl::StrAppend(&text, inst.IsIdWord(i) ? " %" : " ", inst.word(i));
  }
  if (inst.word_count() > kMaxOperandsShown) absl::StrAppend(&text, " ...");
  if (inst.block()) {
    absl::StrAppend(&text, " in block %", inst.block().id(), " of %", inst.function().id());
  }
  const std::string name = NameOf(inst.block() ? inst.function().definition() : inst);
  if (!name.empty()) absl::StrAppend(&text, " \"", name, "\"");
  return inst.block() ? text + SourceLine(inst) : text;
}

}  // namespace morph::interpreter
