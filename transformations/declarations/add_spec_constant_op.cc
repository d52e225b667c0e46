// + %fresh = OpSpecConstantOp %type opcode operands...

#include <algorithm>

#include "core/plugin.h"
#include "core/rules/domains.h"
#include "core/rules/instruction_types.h"
#include "core/rules/raw_instructions.h"
#include "proto/declarations.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSpecConstantOp;

// The operations on integers and bools that shaders and kernels both may specialize.
bool IsSpecializable(Op opcode) {
  constexpr Op kArithmetic[] = {Op::OpSConvert, Op::OpSNegate, Op::OpIAdd, Op::OpISub, Op::OpIMul,
                                Op::OpUDiv,     Op::OpSDiv,    Op::OpUMod, Op::OpSRem, Op::OpSMod};
  return std::ranges::count(kArithmetic, opcode) > 0 ||
         (opcode >= Op::OpLogicalEqual && opcode <= Op::OpSLessThanEqual) ||
         (opcode >= Op::OpShiftRightLogical && opcode <= Op::OpNot);
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const NewInst operation = {static_cast<Op>(step.opcode()), step.type_id(), step.fresh_id(),
                             Decode(step.operand())};
  const auto def = [&](Id id) { return module.def(id); };
  Verdict verdict = Verdict()
                        .Require(module.type(step.type_id()), "the type is missing")
                        .And(CheckWritten(module, operation, [&](Id id) { return !!def(id); }));
  for (Operand word : operation.operands) {
    if (word.kind != WordKind::kId) continue;
    const Inst operand = def(word.value);
    verdict = verdict.Require(module.IsGlobal(operand), "an operand is not global")
                  .Vouch(operand.IsConstant(), "an operand is not a constant")
                  .And(CheckNewUse(operand));
  }
  const bool is_known = IsSpecializable(operation.opcode) && IsWellTyped(context, operation, def);
  return verdict
      .Vouch(is_known, "the operation is not valid as a specialization constant")
      // It is evaluated whether or not anything uses it.
      .Prove(is_known && IsTotal(module, operation, def), "the operation may be undefined");
}

void Apply(Context& context, const Message& step) {
  NewInst constant = {Op::OpSpecConstantOp, step.type_id(), step.fresh_id(),
                      Decode(step.operand())};
  constant.operands.insert(constant.operands.begin(), Literal(step.opcode()));
  context.Edit().AddGlobal(constant);
}

const RegisterTransformation kKind("Declares a constant that specialization computes.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
