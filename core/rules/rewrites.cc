#include "core/rules/rewrites.h"

#include <algorithm>
#include <cstdint>

#include "core/analysis/placement.h"
#include "core/context.h"
#include "core/ir/decorations.h"
#include "core/ir/module.h"
#include "core/rules/values.h"
#include "core/verdict.h"

namespace morph {

bool IsCommutative(Inst inst) {
  return inst.Is(Op::OpIAdd, Op::OpFAdd, Op::OpIMul, Op::OpFMul, Op::OpDot, Op::OpIAddCarry,
                 Op::OpUMulExtended, Op::OpSMulExtended, Op::OpBitwiseOr, Op::OpBitwiseXor,
                 Op::OpBitwiseAnd, Op::OpLogicalEqual, Op::OpLogicalNotEqual, Op::OpLogicalOr,
                 Op::OpLogicalAnd, Op::OpIEqual, Op::OpINotEqual, Op::OpFOrdEqual,
                 Op::OpFUnordEqual, Op::OpFOrdNotEqual, Op::OpFUnordNotEqual, Op::OpLessOrGreater,
                 Op::OpOrdered, Op::OpUnordered, Op::OpPtrEqual, Op::OpPtrNotEqual);
}

bool IsBitwise(Inst inst) {
  return inst.Is(Op::OpBitwiseOr, Op::OpBitwiseXor, Op::OpBitwiseAnd, Op::OpNot);
}

bool HasBitFields(const Module& module) {
  return module.Has(spv::Capability::Shader) || module.Has(spv::Capability::BitInstructions);
}

uint32_t IdsToGoBitByBit(Inst inst) {
  // For each bit: an extract from each operand, the operation, and but for the first an insert.
  return inst.type().scalar().width() * (inst.word_count() + 2) - 1;
}

Op ExtendedFormOf(Inst inst) {
  const Type type = inst.type();
  if (inst.operand(0).type() != type || inst.operand(1).type() != type) return Op::OpNop;
  if (type.scalar().is_signed()) return inst.Is(Op::OpIMul) ? Op::OpSMulExtended : Op::OpNop;
  return inst.Is(Op::OpIAdd)   ? Op::OpIAddCarry
         : inst.Is(Op::OpISub) ? Op::OpISubBorrow
         : inst.Is(Op::OpIMul) ? Op::OpUMulExtended
                               : Op::OpNop;
}

Verdict CheckExpansion(const Context& context, Inst inst) {
  // These speak of the result and not of the operation, and full precision is always allowed.
  const bool suits_any_instruction =
      std::ranges::all_of(DecorationsOf(inst), [](const Decoration& decoration) {
        return decoration.kind == spv::Decoration::RelaxedPrecision ||
               decoration.kind == spv::Decoration::NonUniform;
      });
  bool is_on_data = context.TraitsOf(inst.type()).is_data();
  for (uint32_t i = 0; i < inst.word_count(); ++i) {
    is_on_data &= context.TraitsOf(inst.operand(i).type()).is_data();
  }
  return Verdict()
      .Require(is_on_data, "it computes with a type that has rules of its own")
      .Prove(suits_any_instruction, "a decoration governs how the result is computed")
      .Vouch(suits_any_instruction, "a decoration does not suit the new instruction");
}

Inst InsertionPointFor(Use use) {
  const Inst point = use.point();
  return point.previous().IsMerge() ? point.previous() : point;
}

Verdict CheckComputedOperand(const Context& context, Use use) {
  return CheckReplacement(context, use, use.value())
      .Require(CanInsertBefore(InsertionPointFor(use)), "nothing can be inserted there");
}

}  // namespace morph
