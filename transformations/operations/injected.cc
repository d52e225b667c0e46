#include "transformations/operations/injected.h"

#include <algorithm>

#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/rules/domains.h"
#include "core/rules/instruction_types.h"
#include "core/rules/raw_instructions.h"

namespace morph {
namespace {

using Level = Definedness::Level;

bool HoldsFloats(Type type) { return type.scalar().is_float() || type.Is(Op::OpTypeMatrix); }

bool IsComputation(Op opcode) {
  const OpcodeClass kind = ClassOf(opcode);
  return opcode == Op::OpExtInst || kind == OpcodeClass::kArithmetic || kind == OpcodeClass::kBit ||
         kind == OpcodeClass::kComposite || kind == OpcodeClass::kConversion ||
         kind == OpcodeClass::kRelationalAndLogical;
}

// Whether it stays in range, which it does not if a later step may replace a part of its guard.
bool IsGuarded(const Context& context, Inst value, const OperandRange& range, bool is_dead) {
  const auto is_steady = [&](Inst part) { return is_dead || !context.facts().IsIrrelevant(part); };
  const Inst inner = value.operand(at::OpBitwiseOr::kOperand1);
  // At a relaxed precision, the bits that keep it in range might be lost.
  const bool is_bare = !IsDecorated(value) && (!value.Is(Op::OpBitwiseOr) ||
                                               !inner.Is(Op::OpBitwiseAnd) || !IsDecorated(inner));
  return IsInRange(value.id(), range, [&](Id id) { return context.module().def(id); }) && is_bare &&
         (is_dead || context.definedness().IsDefined(value)) && is_steady(value) &&
         is_steady(inner) && is_steady(value.operand(at::OpBitwiseOr::kOperand2)) &&
         is_steady(inner.operand(at::OpBitwiseAnd::kOperand2));
}

bool HasGuards(const Context& context, const NewInst& inst, bool is_dead) {
  const Module& module = context.module();
  if (inst.opcode == Op::OpConvertFToS || inst.opcode == Op::OpConvertFToU) {
    const Inst number = module.def(inst.operands.front().value);
    return number.Is(Op::OpConvertUToF) && (is_dead || !context.facts().IsIrrelevant(number)) &&
           IsGuarded(context, number.operand(0), {0, kMostToConvertBack}, is_dead);
  }
  return std::ranges::all_of(
      SafeRanges(module, inst, [&](Id id) { return module.def(id); }),
      [&](const OperandRange& range) {
        return IsGuarded(context, module.def(inst.operands[range.position].value), range, is_dead);
      });
}

// Unlike a result of arithmetic, it has the same bits under any compiler.
bool IsReadFromOutside(Inst value) {
  while (value.Is(Op::OpCompositeExtract))
    value = value.operand(at::OpCompositeExtract::kComposite);
  return value.Is(Op::OpLoad) && IsReadOnly(value.operand(at::OpLoad::kPointer));
}

}  // namespace

Verdict CheckComputation(const Context& context, const NewInst& inst, Inst point) {
  const Module& module = context.module();
  const auto def = [&](Id id) { return module.def(id); };
  Verdict verdict =
      CheckInsertionPoint(point).And(CheckWritten(module, inst, [&](Id id) { return !!def(id); }));
  if (verdict.is_inapplicable()) return verdict;
  verdict = verdict.Require(IsComputation(inst.opcode) && IsWellTyped(context, inst, def),
                            "it is not a well-typed computation");
  if (verdict.is_inapplicable()) return verdict;
  const bool is_dead = context.IsDead(point);
  for (Operand word : inst.operands) {
    const Inst value = def(word.kind == WordKind::kId ? word.value : 0);
    if (!value || value.Is(Op::OpExtInstImport)) continue;
    verdict =
        verdict.Require(context.IsAvailable(value, point), "an operand is not available there")
            .Prove(is_dead || context.definedness().Of(value) != Level::kUndefined,
                   "an operand may be undefined")
            .And(CheckNewUse(value));
  }
  return verdict;
}

Verdict CheckInjected(const Context& context, const NewInst& inst, Inst point) {
  const Verdict verdict = CheckComputation(context, inst, point);
  if (verdict.is_inapplicable()) return verdict;
  return verdict.Prove(HasGuards(context, inst, context.IsDead(point)),
                       "a divisor, a count, an index or a number may be out of range");
}

Level LevelOfInjected(const Context& context, const NewInst& inst) {
  const Module& module = context.module();
  Level level = Level::kDefined;
  bool takes_floats = false;
  for (Operand word : inst.operands) {
    const Inst value = module.value(word.kind == WordKind::kId ? word.value : 0);
    level = std::max(level, context.definedness().Of(value));
    takes_floats |= HoldsFloats(value.type());
  }
  const bool gives_floats = HoldsFloats(module.type(inst.type));
  const bool only_moves = ClassOf(inst.opcode) == OpcodeClass::kComposite ||
                          inst.opcode == Op::OpSelect ||
                          (inst.opcode == Op::OpBitcast && !gives_floats &&
                           IsReadFromOutside(module.def(inst.operands.front().value)));
  const bool is_exact = (only_moves || !(takes_floats || gives_floats)) &&
                        IsTotal(module, inst, [&](Id id) { return module.def(id); });
  return is_exact ? level : std::max(level, Level::kSuspect);
}

}  // namespace morph
