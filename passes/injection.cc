#include "passes/injection.h"

#include <bit>
#include <cstdint>
#include <utility>

#include "core/rules/domains.h"
#include "core/rules/instruction_types.h"
#include "core/rules/raw_instructions.h"
#include "core/rules/values.h"
#include "proto/operations.pb.h"

namespace morph {
namespace {

Inst CoerceScalar(PassRun& run, Inst point, Inst value, Type type) {
  const Type from = value.type();
  if (from == type || !value) return value;
  const auto apply = [&](Op opcode, Type result) {
    return Inject(run, point, opcode, result, {value.id()});
  };
  if (from.is_bool()) {
    return Inject(run, point, Op::OpSelect, type,
                  {value.id(), Splat(run, type, BitsOfOne(type)).id(), Zero(run, type).id()});
  }
  if (type.is_bool()) {
    return Inject(run, point, from.is_int() ? Op::OpINotEqual : Op::OpFOrdLessThan, type,
                  {value.id(), Zero(run, from).id()});
  }
  if (type.is_float()) return apply(from.is_int() ? Op::OpConvertSToF : Op::OpFConvert, type);
  if (from.width() == type.width()) return apply(Op::OpBitcast, type);
  if (from.is_int()) return apply(Op::OpSConvert, type);
  return CoerceScalar(run, point, apply(Op::OpFConvert, FloatType(run, type.width())), type);
}

}  // namespace

bool IsInjectable(const PassRun& run, Inst value, Inst point) {
  const Context& context = run.context();
  return IsPlain(context, value.type()) && IsHandy(run, value.type()) &&
         CheckNewUse(value).is_certain() &&
         (context.IsDead(point) ||
          context.definedness().Of(value) != Definedness::Level::kUndefined);
}

Inst Inject(PassRun& run, Inst point, Op opcode, Type type, SmallVector<Operand> operands) {
  const NewInst inst = {opcode, type.id(), run.FreshId(), std::move(operands)};
  proto::TransformationInjectOperation step;
  *step.mutable_instruction() = Encode(inst);
  *step.mutable_insert_before() = Describe(point);
  run.Try(step);
  return run.module().def(inst.result);
}

Inst Guard(PassRun& run, Inst point, Inst value, const OperandRange& range) {
  if (IsInRange(value.id(), range, [&](Id id) { return run.module().def(id); })) return value;
  const Type type = value.type();
  if (range.most != ~uint64_t{0}) {
    value = Inject(run, point, Op::OpBitwiseAnd, type,
                   {value.id(), Splat(run, type, std::bit_floor(range.most + 1) - 1).id()});
  }
  return range.excludes_zero
             ? Inject(run, point, Op::OpBitwiseOr, type, {value.id(), Splat(run, type, 1).id()})
             : value;
}

Inst Coerce(PassRun& run, Inst point, Inst value, Type type) {
  if (value.type() == type) return value;
  if (value.type().is_composite()) {
    SmallVector<Operand> operands = {value.id()};
    Type part = value.type();
    while (part.component_count() > 0) {
      operands.push_back(Literal(run.random().Below(part.component_count())));
      part = part.component(operands.back().value);
    }
    value = Inject(run, point, Op::OpCompositeExtract, part, operands);
  }
  value = CoerceScalar(run, point, value, type.scalar());
  if (!type.is_vector() || !value) return value;
  return Inject(run, point, Op::OpCompositeConstruct, type,
                SmallVector<Operand>(type.component_count(), value.id()));
}

}  // namespace morph
