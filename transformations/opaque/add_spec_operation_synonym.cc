// + %fresh = OpSpecConstantOp %type IAdd %left %right
//
// Both operands have known values, and the result is the constant's. It may be an operand in turn.

#include <cstdint>
#include <optional>

#include "core/analysis/constant_values.h"
#include "core/plugin.h"
#include "proto/opaque.pb.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSpecOperationSynonym;

std::optional<uint64_t> Evaluate(Op opcode, uint64_t a, uint64_t b) {
  switch (opcode) {
    case Op::OpIAdd:
      return a + b;
    case Op::OpISub:
      return a - b;
    case Op::OpIMul:
      return a * b;
    case Op::OpBitwiseAnd:
      return a & b;
    case Op::OpBitwiseOr:
      return a | b;
    case Op::OpBitwiseXor:
      return a ^ b;
    default:
      return std::nullopt;
  }
}

Verdict Check(const Context& context, const Message& step) {
  const Inst constant = context.module().value(step.constant_id());
  const Inst left = context.module().value(step.left_id());
  const Inst right = context.module().value(step.right_id());
  const Type type = constant.type();
  const std::optional<uint64_t> a = KnownBitsOf(context, left);
  const std::optional<uint64_t> b = KnownBitsOf(context, right);
  const std::optional<uint64_t> result =
      Evaluate(static_cast<Op>(step.opcode()), a.value_or(0), b.value_or(0));
  return Verdict()
      .Require(constant.Is(Op::OpConstant) && type.is_int() && context.TraitsOf(type).is_data(),
               "the constant is not an integer")
      .Require(
          left.IsConstant() && right.IsConstant() && left.type() == type && right.type() == type,
          "an operand is not a constant of that type")
      .Require(result, "the operation is not one that is evaluated here")
      .Prove(a && b && result && CutToWidth(*result, type) == KnownBitsOf(context, constant),
             "the result is not known to be the constant");
}

void Apply(Context& context, const Message& step) {
  const Inst constant = context.module().value(step.constant_id());
  const Inst added =
      context.Edit().AddGlobal({Op::OpSpecConstantOp,
                                constant.type_id(),
                                step.fresh_id(),
                                {Literal(step.opcode()), step.left_id(), step.right_id()}});
  context.Edit().Inherit(added, constant);
  RecordSynonym(context, {added}, {constant});
}

const RegisterTransformation kKind("Has specialization compute a constant from two others.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
