// + %fresh = OpIAdd %type %a %b
//
// Or OpISub, OpSNegate, OpNot or OpLogicalNot. The equation is recorded, so that (a + b) - b
// becomes a synonym of a. OpConvertSToF, OpConvertUToF and OpBitcast record nothing: a conversion
// may round either way, and a float need not keep the bits of a NaN or a denormal.

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "core/rules/equations.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationEquationInstruction;

// The type with as many components as `shape`, each of that scalar type.
Type Reshaped(const Context& context, Type shape, const NewInst& scalar) {
  const Type found = context.FindType(scalar);
  if (!shape.is_vector()) return found;
  return context.FindType({Op::OpTypeVector, 0, 0, {found.id(), Literal(shape.component_count())}});
}

// Null if the operation does not take that operand, or the module lacks the type.
Type ResultType(const Context& context, Op opcode, Type operand) {
  if (opcode != Op::OpConvertSToF && opcode != Op::OpConvertUToF && opcode != Op::OpBitcast) {
    return operand;
  }
  const Operand width = Literal(operand.scalar().width());
  if (operand.scalar().is_int())
    return Reshaped(context, operand, {Op::OpTypeFloat, 0, 0, {width}});
  if (opcode != Op::OpBitcast || !operand.scalar().is_float()) return context.module().type(0);
  const Type with_sign = Reshaped(context, operand, {Op::OpTypeInt, 0, 0, {width, Literal(1)}});
  return with_sign ? with_sign
                   : Reshaped(context, operand, {Op::OpTypeInt, 0, 0, {width, Literal(0)}});
}

SmallVector<Inst> OperandsOf(const Module& module, const Message& step) {
  SmallVector<Inst> operands;
  for (Id id : step.in_operand_id()) operands.push_back(module.value(id));
  return operands;
}

Verdict Check(const Context& context, const Message& step) {
  const Inst point = Find(context.module(), step.instruction_to_insert_before());
  const auto opcode = static_cast<Op>(step.opcode());
  const SmallVector<Inst> operands = OperandsOf(context.module(), step);
  const Inst first = operands.empty() ? context.module().none() : operands.front();
  const Type type = ResultType(context, opcode, first.type());
  const bool converts = type != first.type();
  Verdict verdict = CheckInsertionPoint(point);
  for (Inst operand : operands) {
    verdict =
        verdict.Require(context.IsAvailable(operand, point), "an operand is missing or unavailable")
            .And(CheckNewUse(context, operand, point));
  }
  return verdict
      .Require(converts ? operands.size() == 1 : IsEquation(first, opcode, operands),
               "the operands do not suit the operation")
      .Require(type, "the conversion has no result type")
      .Require(context.TraitsOf(type).is_data() && context.TraitsOf(first.type()).is_data(),
               "the module's capabilities allow no such arithmetic");
}

// The constant, if the module has it, that is the sum or difference of two others.
Inst FindFolded(const Context& context, Inst result) {
  const Inst a = result.operand(at::OpIAdd::kOperand1);
  const Inst b = result.operand(at::OpIAdd::kOperand2);
  if (!a.Is(Op::OpConstant) || !b.Is(Op::OpConstant)) return context.module().none();
  const uint64_t addend = result.Is(Op::OpIAdd) ? b.ConstantBits() : -b.ConstantBits();
  return FindSplat(context, result.type(), a.ConstantBits() + addend);
}

void Apply(Context& context, const Message& step) {
  const auto opcode = static_cast<Op>(step.opcode());
  const SmallVector<Inst> operands = OperandsOf(context.module(), step);
  const Inst result = context.Edit().InsertBefore(
      Find(context.module(), step.instruction_to_insert_before()),
      NewInst{opcode, ResultType(context, opcode, operands.front().type()).id(), step.fresh_id()}
          .AddIds(step.in_operand_id()));
  const auto fits = [&](Inst value) { return CanBeInEquations(context, value); };
  if (!IsEquation(result, opcode, operands) || context.IsDead(result) ||
      !std::ranges::all_of(operands, fits)) {
    return;
  }
  context.facts().synonyms().AddEquation(result, opcode, operands);
  RecordSynonym(context, {result}, {FindFolded(context, result)});
}

const RegisterTransformation kKind("Adds an operation that later ones may undo.", Check, Apply);

}  // namespace
}  // namespace morph
