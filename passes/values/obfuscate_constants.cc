#include <cstdint>
#include <optional>

#include "core/analysis/comparisons.h"
#include "core/analysis/constant_values.h"
#include "core/rules/equations.h"
#include "core/rules/rewrites.h"
#include "passes/equal_values.h"
#include "passes/services.h"
#include "passes/uniforms.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

void Obfuscate(PassRun& run, Use use);

// A constant of that type: what a uniform holds if any is known, and otherwise something small.
Inst PickNumber(PassRun& run, Type type) {
  const auto known = PickUniform(run, [&](Type other, uint64_t) { return other == type; });
  if (known && run.random().Percent(80)) return Splat(run, type, BitsOfWords(known->words, type));
  const uint64_t small = run.random().Below(8);
  // For a float, these are the leading bits of its fraction.
  const uint32_t fraction_bits = type.width() == 16 ? 10 : type.width() == 32 ? 23 : 52;
  return Splat(run, type,
               type.is_int() ? small - 2 : BitsOfOne(type) + (small << (fraction_bits - 2)));
}

void CompareNumbers(PassRun& run, Use use) {
  const auto known = PickUniform(run, [](Type, uint64_t) { return true; });
  Type type = known ? run.module().type(known->type) : PickScalarType(run);
  if (!type.is_number()) type = IntType(run, 32, false);
  const Inst lhs = PickNumber(run, type);
  const Inst rhs = PickNumber(run, type);
  SmallVector<Op> opcodes;
  for (const Comparison& comparison : Comparison::All()) {
    if (comparison.Takes(type) && comparison.Holds(lhs.ConstantBits(), rhs.ConstantBits(), type) ==
                                      use.value().Is(Op::OpConstantTrue)) {
      opcodes.push_back(comparison.opcode);
    }
  }
  if (opcodes.empty()) return;
  proto::TransformationReplaceBooleanConstantWithConstantBinary step;
  *step.mutable_id_use_descriptor() = Describe(use);
  step.set_lhs_id(lhs.id());
  step.set_rhs_id(rhs.id());
  step.set_opcode(static_cast<uint32_t>(run.random().Pick(opcodes)));
  step.set_fresh_id_for_binary_operation(run.FreshId());
  if (!run.Try(step)) return;
  const Inst comparison = use.value();
  Obfuscate(run, comparison.use(0));
  Obfuscate(run, comparison.use(1));
}

// c becomes (c - k) + k, and then k a uniform.
bool AddToUniform(PassRun& run, Use use) {
  const Type type = use.value().type();
  const auto known = PickUniform(run, [&](Type other, uint64_t) { return other == type; });
  if (!known || !use.value().Is(Op::OpConstant)) return false;
  const uint64_t bits = BitsOfWords(known->words, type);
  const Inst rest = Splat(run, type, use.value().ConstantBits() - bits);
  const Inst sum =
      AddEquation(run, InsertionPointFor(use), Op::OpIAdd, {rest, Splat(run, type, bits)});
  if (!sum || !LoadFromUniform(run, sum.use(1))) return false;
  // The sum is known to equal the first constant of that value, which may be another.
  UseEqualConstant(run, use, Splat(run, type, use.value().ConstantBits()));
  return UseSynonym(run, use, sum);
}

// c becomes (c + x) - x, for an x that is not known until the shader runs.
void AddAndSubtract(PassRun& run, Use use) {
  const Inst point = InsertionPointFor(use);
  const Inst x = PickValue(run, point, ValueGroup::OfType(use.value().type()), [&](Inst value) {
    return value.function() && CanBeInEquations(run.context(), value);
  });
  if (!x) return;
  const Inst sum = AddEquation(run, point, Op::OpIAdd, {use.value(), x});
  UseSynonym(run, use, AddEquation(run, point, Op::OpISub, {sum, x}));
}

void Obfuscate(PassRun& run, Use use) {
  const Type type = use.value().type();
  if (type.is_bool()) return CompareNumbers(run, use);
  if (LoadFromUniform(run, use)) return;
  // Values in a dead block have no synonyms.
  if (!type.scalar().is_int() || run.context().IsDead(use.point())) return;
  if (!AddToUniform(run, use)) AddAndSubtract(run, use);
}

void Run(PassRun& run) {
  // Conditions first: they are what keeps a compiler from removing dead code.
  const auto obfuscate = [&](Use use) { Obfuscate(run, use); };
  AtSomeConstantUses(run, [](Use use) { return use.value().type().is_bool(); }, obfuscate);
  AtSomeConstantUses(
      run, [](Use use) { return use.value().type().scalar().is_number(); }, obfuscate);
}

const RegisterPass kPass({
    .name = "obfuscate_constants",
    .summary = "Hides constants behind comparisons, uniforms and arithmetic.",
    .chance = {10, 50},
    .then = {"invert_comparison_operators"},
    .run = Run,
});

}  // namespace
}  // namespace morph
