// - %result = OpIMul %type %a %ten
// + %result = (%a << 1) + (%a << 3)
//
// A division or remainder by a power of two becomes shifts or a mask, and a left shift a product.

#include "transformations/identities/reduce_strength.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/analysis/constant_values.h"

namespace morph {
namespace {

using Message = proto::TransformationReduceStrength;

constexpr int kMostShifts = 3;

Term SumOfShifts(const Term& a, uint64_t factor) {
  if (std::popcount(factor) > kMostShifts) return {};
  Term sum = a << std::countr_zero(factor);
  while ((factor &= factor - 1) != 0) sum = sum + (a << std::countr_zero(factor));
  return sum;
}

// A negative dividend is first raised, so that the shift rounds toward zero.
Term SignedQuotient(const Term& a, uint32_t power, uint32_t width) {
  if (power == 0 || power + 1 >= width) return {};
  const Term sign(Op::OpShiftRightArithmetic, {a, a.Number(width - 1)});
  return {Op::OpShiftRightArithmetic, {a + (sign >> (width - power)), a.Number(power)}};
}

}  // namespace

Term TermOf(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.result_id());
  const Term a = IntegerTerm(inst.operand(0));
  const SmallVector<uint64_t> lanes = ScalarBitsOf(inst.operand(1));
  if (!a || lanes.empty() || lanes[0] == 0 || !CanHaveSynonyms(context, inst.operand(1)) ||
      std::ranges::count(lanes, lanes[0]) != std::ssize(lanes)) {
    return {};
  }
  const uint64_t k = lanes[0];
  const uint32_t width = inst.type().scalar().width();
  if (inst.Is(Op::OpIMul)) return SumOfShifts(a, k);
  if (inst.Is(Op::OpShiftLeftLogical) && k < width) return a * (uint64_t{1} << k);
  if (!std::has_single_bit(k)) return {};
  if (inst.Is(Op::OpUDiv)) return a >> std::countr_zero(k);
  if (inst.Is(Op::OpUMod)) return a & (k - 1);
  return inst.Is(Op::OpSDiv) ? SignedQuotient(a, std::countr_zero(k), width) : Term();
}

namespace {

const RegisterRewrite<Message, TermOf> kKind(
    "Turns a product or a quotient by a constant into shifts.");

}  // namespace
}  // namespace morph
