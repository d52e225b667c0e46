#include "campaign/symptoms/traits.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/crc/crc32c.h"
#include "core/analysis/pointers.h"
#include "core/engine/random.h"
#include "core/ir/decorations.h"
#include "core/semantics/cell.h"
#include "core/semantics/opcode.h"
#include "generator/features.h"

namespace morph::campaign {
namespace {

constexpr size_t kBytes = 126;

enum Topic : uint8_t {
  kItself,
  kType,
  kSign,
  kFeeder,
  kConstant,
  kRepeat,
  kDecoration,
  kPointer,
  kEdge,
  kPass
};

uint64_t KindOf(Inst inst) {
  const semantics::Opcode opcode = semantics::Opcode::Of(inst);
  return static_cast<uint64_t>(opcode.core) << 16 | opcode.function << 1 |
         inst.Is(Op::OpSpecConstantOp);
}

bool IsInSlots(Inst pointer) {
  const Inst root = RootOf(pointer);
  return FindDecoration(root, spv::Decoration::Binding).value_or(~0U) <=
             generator::kOutputBinding ||
         FindDecoration(root, spv::Decoration::BuiltIn) ==
             static_cast<uint32_t>(spv::BuiltIn::GlobalInvocationId);
}

bool IsScaffolding(Inst inst) {
  if (inst.IsAccessChain() || inst.Is(Op::OpLoad, Op::OpStore)) return IsInSlots(inst.operand(0));
  return inst.IsVariable() ? IsInSlots(inst) : inst.Is(Op::OpLabel, Op::OpFunctionEnd);
}

class TraitSet {
 public:
  template <typename... Parts>
  void Add(Topic topic, Parts... parts) {
    uint64_t hash = topic;
    ((hash = Random(hash + static_cast<uint64_t>(parts)).Bits()), ...);
    const size_t bit = hash % (8 * kBytes);
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | 1 << bit % 8);
  }

  void AddInstruction(Inst inst) {
    const uint64_t kind = KindOf(inst);
    Add(kItself, kind);
    AddType(kind, inst.type());
    for (const Decoration& decoration : DecorationsOf(inst))
      Add(kDecoration, kind, decoration.kind);
    const uint32_t first = semantics::FirstOperand(inst.opcode());
    // Where there may be any number of operands, their order tells little.
    const bool is_list =
        inst.Is(Op::OpPhi, Op::OpCompositeConstruct, Op::OpFunctionCall, Op::OpSwitch);
    for (uint32_t i = first; i < inst.word_count(); ++i) {
      const Inst operand = inst.operand(i);
      if (operand.Is(Op::OpLabel)) AddEdge(inst, operand.block());
      if (!operand.IsValue()) continue;
      AddOperand(kind, is_list ? 0 : i - first, operand);
      if (i > first && IsOrUses(operand, inst.operand(i - 1))) Add(kRepeat, kind);
    }
  }

  std::string bytes = std::string(kBytes, '\0');

 private:
  static bool IsOrUses(Inst a, Inst b) {
    for (uint32_t i = 0; b.IsValue() && i < 4; ++i) {
      if (a == b || a.operand(i) == b || b.operand(i) == a) return true;
    }
    return false;
  }

  // A 32-bit scalar adds nothing, so that a bug of those explains the other types too.
  void AddType(uint64_t kind, Type type) {
    if (type.is_pointer()) {
      Add(kPointer, kind, type.storage_class());
      type = type.pointee();
    }
    if (type.is_composite()) Add(kType, kind, type.opcode());
    if (type.scalar().is_number() && type.scalar().width() != 32)
      Add(kType, kind, type.scalar().width());
  }

  void AddOperand(uint64_t kind, uint32_t position, Inst operand) {
    AddType(kind, operand.type());
    if (operand.type().scalar().is_int()) Add(kSign, kind, operand.type().scalar().is_signed());
    if (operand.IsFixedConstant()) return AddConstant(kind, position, operand);
    if (IsScaffolding(operand) || (operand.Is(Op::OpBitcast) && IsScaffolding(operand.operand(0))))
      return;
    Add(kFeeder, kind, KindOf(operand));
    if (operand.IsVariable()) Add(kPointer, kind, operand.word_count());
  }

  void AddConstant(uint64_t kind, uint32_t position, Inst constant) {
    Add(kConstant, kind, position);
    if (constant.Is(Op::OpConstantNull)) Add(kConstant, kind, constant.opcode());
    const Inst scalar = constant.Is(Op::OpConstantComposite) ? constant.operand(0) : constant;
    if (!scalar.type().is_int()) return;
    const uint64_t ones = semantics::Mask(scalar.type().width()), bits = scalar.ConstantBits();
    const bool is_negative = bits > ones / 2;
    const uint64_t size = is_negative ? -bits & ones : bits;
    Add(kConstant, kind, position, is_negative);
    if (size <= 1 || size > ones / 2)
      Add(kConstant, kind, position, is_negative, std::min<uint64_t>(size, 2));
    if (std::has_single_bit(size)) Add(kConstant, kind, position, 2);
  }

  void AddEdge(Inst branch, Block to) {
    if (branch.IsMerge()) return;
    const Op merge = branch.block().merge().opcode();
    const Inst declaration = to.MergeDeclaration();
    Add(kEdge, branch.opcode(), merge, declaration.block().terminator().Is(Op::OpSwitch),
        declaration.opcode(), to.IsContinueTarget(), to.is_loop_header());
    for (Use use : to.label().uses()) {
      if (use.user().Is(Op::OpSwitch) && use.user() != branch)
        Add(kEdge, use.position() == at::OpSwitch::kDefault, !declaration);
    }
  }
};

}  // namespace

std::string TraitsOf(const Module& module, absl::Span<const std::string> passes) {
  TraitSet traits;
  for (Inst inst : module.instructions()) {
    if ((inst.function() || inst.Is(Op::OpSpecConstantOp, Op::OpVariable)) &&
        !IsScaffolding(inst)) {
      traits.AddInstruction(inst);
    } else if (inst.Is(Op::OpMemberDecorate)) {
      traits.Add(kDecoration, inst.word(at::OpMemberDecorate::kDecoration));
    }
  }
  for (const std::string_view pass : passes) {
    traits.Add(kPass, static_cast<uint32_t>(absl::ComputeCrc32c(pass.substr(0, pass.find('=')))));
  }
  return traits.bytes;
}

bool AreTraits(std::string_view bytes) { return bytes.size() == kBytes; }

bool HasAllTraits(std::string_view traits, std::string_view of) {
  return CommonTraits(traits, of) == of;
}

std::string CommonTraits(std::string_view a, std::string_view b) {
  std::string common(std::min(a.size(), b.size()), '\0');
  for (size_t i = 0; i < common.size(); ++i) common[i] = static_cast<char>(a[i] & b[i]);
  return common;
}

}  // namespace morph::campaign
