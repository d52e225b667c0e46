// + %fresh = OpBitwiseXor %type %value %known         if %known is 0; or another such identity
// + %fresh = OpSelect %type %known %value %other      if it is true; swapped if it is false
// - ... %value ...
// + ... %fresh ...
//
// If a compiler gets %known wrong, the operand changes.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "core/rules/instruction_types.h"
#include "core/rules/rewrites.h"
#include "core/rules/signatures.h"
#include "core/semantics/selection.h"
#include "proto/operations.pb.h"
#include "transformations/operations/known.h"

namespace morph {
namespace {

using Message = proto::TransformationTieKnownValue;

NewInst TieOf(const Message& step, Inst value, const std::optional<Known>& known) {
  NewInst tie = {static_cast<Op>(step.opcode()), value.type_id(), step.fresh_id()};
  if (tie.opcode != Op::OpSelect) return tie.AddIds({value.id(), step.known_id()});
  return known && known->IsSplatOf(0) ? tie.AddIds({step.known_id(), step.other_id(), value.id()})
                                      : tie.AddIds({step.known_id(), value.id(), step.other_id()});
}

// A driver may compute a choice between 0 and 1 by arithmetic, which then rounds a later sum.
bool MayBecomeArithmetic(const Known& other) {
  const Type scalar = other.type.scalar();
  const semantics::Value shape = {.width = static_cast<uint8_t>(scalar.width()),
                                  .is_float = scalar.is_float()};
  return std::ranges::any_of(other.cells, [&](const semantics::Cell& cell) {
    return semantics::ChosenOver({}, cell, shape).expression.reach != 0;
  });
}

Verdict CheckChoice(const Context& context, Inst value, Inst other) {
  const std::optional<Known> known = Known::OfValue(context, other);
  return CheckNewUse(other)
      .Require(other.IsFixedConstant(), "the other value is not a constant")
      .Prove(known && !MayBecomeArithmetic(*known),
             "the other value is irrelevant, 1, -1 or a special float")
      .Prove(HasOnlyDecorations(value, {spv::Decoration::RelaxedPrecision}),
             "a decoration would be lost")
      .Prove(!value.type().scalar().is_float() ||
                 !context.module().Has(spv::Capability::FloatControls2),
             "the operand may be infinite or a NaN");
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Use use = Find(module, step.use());
  const Inst value = use.value();
  const Inst tied = module.value(step.known_id());
  const std::optional<Known> known = Known::OfValue(context, tied);
  const NewInst tie = TieOf(step, value, known);
  const auto opcodes = {Op::OpBitwiseXor,      Op::OpIAdd,         Op::OpISub,
                        Op::OpLogicalNotEqual, Op::OpLogicalEqual, Op::OpSelect};
  const bool selects = tie.opcode == Op::OpSelect;
  const auto is = [&](uint64_t lane) { return known && known->IsSplatOf(lane); };
  return CheckComputedOperand(context, use)
      .Require(std::ranges::count(opcodes, tie.opcode) && value.type().scalar().is_scalar() &&
                   IsWellTyped(context, tie, [&](Id id) { return module.value(id); }),
               "the opcode does not suit the values")
      .Require(context.IsAvailable(tied, InsertionPointFor(use)),
               "the known value is not available there")
      .Prove(selects ? is(0) || is(1) : is(tie.opcode == Op::OpLogicalEqual),
             "the value is not known to leave the operand as it is")
      .Prove(!context.facts().IsIrrelevant(value), "the operand is irrelevant")
      .Prove(selects || CanHaveSynonyms(context, value),
             "the operand is decorated, or may be undefined")
      .And(selects ? CheckChoice(context, value, module.value(step.other_id())) : Verdict())
      .And(CheckNewUse(tied));
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst value = use.value();
  const bool selects = static_cast<Op>(step.opcode()) == Op::OpSelect;
  const Inst tied = context.module().value(step.known_id());
  const NewInst tie = TieOf(step, value, selects ? Known::OfValue(context, tied) : std::nullopt);
  Editor edit = context.Edit();
  const Inst result = edit.InsertBefore(InsertionPointFor(use), tie);
  edit.Inherit(result, value);
  edit.SetOperand(use, result.id());
  RecordSynonym(context, {result}, {value});
}

const RegisterTransformation kKind("Makes an operand change if a known value is computed wrongly.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
