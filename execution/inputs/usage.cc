#include "execution/inputs/usage.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/semantics/cell.h"
#include "core/semantics/table.h"
#include "execution/block_layout.h"
#include "execution/carriers.h"
#include "execution/format.h"

namespace morph {
namespace {

// Of each list. A search has no time for more.
constexpr size_t kMostConstants = 256;

void AddOnce(const ComparedConstant& constant, std::vector<ComparedConstant>& constants) {
  if (constants.size() < kMostConstants && std::ranges::count(constants, constant) == 0) {
    constants.push_back(constant);
  }
}

void AddConstant(Inst constant, bool is_equality, Comparisons& comparisons) {
  if (constant.Is(Op::OpConstantComposite)) {
    for (uint32_t i = 0; i < constant.word_count(); ++i) {
      AddConstant(constant.operand(i), is_equality, comparisons);
    }
  }
  const std::optional<Format> format = FormatOf(constant.type());
  if (!constant.Is(Op::OpConstant) || !format) return;
  const uint64_t bits = constant.ConstantBits();
  for (const int side : {0, 1, -1}) {
    ComparedConstant near = {.is_float = constant.type().is_float()};
    if (near.is_float) {
      const auto value = static_cast<double>(StoredNumber(*format, bits));
      if (!std::isfinite(value)) return;
      near.real = value + side * (value == 0 ? 1 : std::abs(value)) / 4;
    } else {
      near.integer = semantics::SignExtend(bits + side, format->component_bits);
    }
    if (is_equality) return AddOnce(near, comparisons.equalities);
    AddOnce(near, comparisons.bounds);
  }
}

}  // namespace

Comparisons ComparisonsOf(const ShaderInterface& interface) {
  Comparisons comparisons;
  for (Inst inst : interface.module->instructions()) {
    if (!interface.reachable[inst.function().index()]) continue;
    if (inst.Is(Op::OpSwitch)) {
      const uint32_t width = inst.operand(at::OpSwitch::kSelector).type().width();
      const uint32_t words = width == 64 ? 2 : 1;
      for (uint32_t i = at::OpSwitch::kTarget; i < inst.word_count(); i += words + 1) {
        const uint64_t literal = uint64_t{inst.word(i + words - 1)} << 32 | inst.word(i);
        AddOnce({.integer = semantics::SignExtend(literal, width)}, comparisons.equalities);
      }
    } else if (inst.opcode() >= Op::OpIEqual && inst.opcode() <= Op::OpFUnordGreaterThanEqual) {
      const bool is_equality = inst.Is(Op::OpIEqual, Op::OpINotEqual, Op::OpFOrdEqual,
                                       Op::OpFUnordEqual, Op::OpFOrdNotEqual, Op::OpFUnordNotEqual);
      AddConstant(inst.operand(0), is_equality, comparisons);
      AddConstant(inst.operand(1), is_equality, comparisons);
    }
  }
  return comparisons;
}

bool IsReadAsFloats(Inst variable) {
  std::set<Id> seen;
  for (std::vector<Inst> pending = {variable}; !pending.empty();) {
    const Inst inst = pending.back();
    pending.pop_back();
    if (!seen.insert(inst.id()).second) continue;
    for (Use use : inst.uses()) {
      const Inst user = use.user();
      const bool makes_floats = (user.Is(Op::OpBitcast) && user.type().scalar().is_float()) ||
                                (user.Is(Op::OpExtInst) &&
                                 semantics::Opcode::Of(user).function == GLSLstd450UnpackHalf2x16);
      if (makes_floats && inst.type().scalar().is_int()) return true;
      AddCarriers(use, pending);
    }
  }
  return false;
}

}  // namespace morph
