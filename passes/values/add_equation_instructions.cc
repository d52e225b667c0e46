#include <array>

#include "core/rules/equations.h"
#include "passes/equal_values.h"
#include "passes/services.h"

namespace morph {
namespace {

// Between integers and floats, with the result type declared if need be.
void Convert(PassRun& run, Inst point, Inst value) {
  const Type from = value.type().scalar();
  const Type to = from.is_int() ? FloatType(run, from.width()) : IntType(run, from.width(), false);
  if (value.type().is_vector()) VectorType(run, to, value.type().component_count());
  constexpr std::array kFromInteger = {Op::OpConvertSToF, Op::OpConvertUToF, Op::OpBitcast};
  AddEquation(run, point, from.is_int() ? run.random().Pick(kFromInteger) : Op::OpBitcast, {value});
}

// Undoing the operation is what yields a synonym, and chance alone would seldom do so.
void Negate(PassRun& run, Inst point, Inst value, Op opcode) {
  const Inst negated = AddEquation(run, point, opcode, {value});
  if (negated && run.random().Percent(70)) AddEquation(run, point, opcode, {negated});
}

void AddOrSubtract(PassRun& run, Inst point, Inst a) {
  const Inst b = PickValue(run, point, ValueGroup::OfType(a.type()),
                           [&](Inst value) { return CanBeInEquations(run.context(), value); });
  const bool adds = run.random().Coin();
  const Inst result = AddEquation(run, point, adds ? Op::OpIAdd : Op::OpISub, {a, b});
  if (!result || !run.random().Percent(70)) return;
  if (run.random().Coin()) {
    AddEquation(run, point, adds ? Op::OpISub : Op::OpIAdd, {result, b});
  } else {
    AddEquation(run, point, Op::OpISub, {adds ? result : a, adds ? a : result});
  }
}

void Run(PassRun& run) {
  AtSomePoints(run, [&](Inst point) {
    const Inst value = PickValue(run, point, ValueGroup::Any(), [&](Inst candidate) {
      return candidate.type().scalar().is_scalar() && IsHandy(run, candidate.type()) &&
             CanBeInEquations(run.context(), candidate);
    });
    const Type scalar = value.type().scalar();
    if (!value) return;
    if (scalar.is_bool()) return Negate(run, point, value, Op::OpLogicalNot);
    if (scalar.is_float() || run.random().Percent(20)) return Convert(run, point, value);
    if (run.random().Percent(65)) return AddOrSubtract(run, point, value);
    Negate(run, point, value, run.random().Coin() ? Op::OpSNegate : Op::OpNot);
  });
}

const RegisterPass kPass({
    .name = "add_equation_instructions",
    .summary = "Adds sums, negations and conversions, and undoes some of them.",
    .chance = {5, 35},
    .then = {"apply_id_synonyms"},
    .run = Run,
});

}  // namespace
}  // namespace morph
