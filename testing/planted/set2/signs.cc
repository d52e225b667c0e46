// Signs that are lost, or taken from the wrong place.

#include <cstdint>
#include <optional>
#include <set>

#include "testing/planted/fault.h"
#include "testing/planted/shader.h"

namespace morph::planted {
namespace {

// After SPIRV-Cross's fix to 32-bit case labels once it held them in 64 bits. The graph stays as it
// is, and a negative selector is steered to the default.
bool NegativeCase(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpSwitch)) return false;
  const Id selector = inst.arg(0);
  const Shape shape = shader.ShapeOf(selector);
  if (!shape.is_signed || shape.width != 32) return false;
  std::set<uint64_t> literals;
  bool has_negative_case = false;
  for (const Case& each : CasesOf(shader, inst)) {
    literals.insert(each.literal);
    has_negative_case |= each.literal >= shape.TopBit() && each.target != inst.arg(1);
  }
  if (!has_negative_case) return false;
  uint64_t unused = 0;
  while (literals.contains(unused)) ++unused;
  const Id is_negative = shader.Insert(inst, Op::OpSLessThan, shader.BoolType(),
                                       {selector, shader.Constant(shape.scalar, 0)});
  inst.args[0] = shader.Insert(inst, Op::OpSelect, shape.scalar,
                               {is_negative, shader.Constant(shape.scalar, unused), selector});
  return true;
}

// After Tint's fix to operations whose result and operands differ in sign. Here only the result's
// type is checked before the cast of the operand is left out.
bool UncastShiftBase(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpShiftRightArithmetic)) return false;
  if (!shader.ShapeOf(inst.type).is_signed || shader.ShapeOf(inst.arg(0)).is_signed) return false;
  shader.Rewrite(inst, Op::OpShiftRightLogical, inst.args);
  return true;
}

// After Tint's fix to atomicSub, which it writes as the addition of a negated operand.
bool AtomicDoubleNegative(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpAtomicISub)) return false;
  const Shape shape = shader.ShapeOf(inst.type);
  const std::optional<uint64_t> operand = shader.Bits(inst.arg(3));
  if (!shape.is_signed || !operand || *operand <= shape.TopBit()) return false;
  inst.op = Op::OpAtomicIAdd;
  return true;
}

// After Mesa's fixes to the types that Intel's copy propagation carries along with a value.
bool ConvertedThroughBitcast(Shader& shader, Inst& inst) {
  if (!inst.Is(Op::OpConvertSToF)) return false;
  const Inst& cast = shader.Source(inst.arg(0));
  if (!cast.Is(Op::OpBitcast)) return false;
  const Shape from = shader.ShapeOf(cast.arg(0));
  const Shape to = shader.ShapeOf(cast.type);
  if (!from.IsInt() || from.width != to.width || from.is_signed || !to.is_signed) return false;
  inst.op = Op::OpConvertUToF;
  return true;
}

const RegisterFaults kRegistered({
    {"2/negative-case", kSigns, "Never matches a negative case of a signed 32-bit switch",
     AtEachInst<NegativeCase>},
    {"2/uncast-shift-base", kSigns,
     "Makes an arithmetic shift logical if its base is unsigned and its result signed",
     AtEachInst<UncastShiftBase>},
    {"2/atomic-double-negative", kSigns, "Adds a negative constant that an atomic should subtract",
     AtEachInst<AtomicDoubleNegative>},
    {"2/converted-through-bitcast", kSigns,
     "Converts an integer to a float with the sign it had before a bitcast",
     AtEachInst<ConvertedThroughBitcast>},
});

}  // namespace
}  // namespace morph::planted
