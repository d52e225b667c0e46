// Where lane N of %vector1 equals %a, and that of %vector2 equals %b:
// + %fresh = OpIAdd %vector_type %vector1 %vector2
//   %result = OpIAdd %type %a %b
//
// Lane N of %fresh equals %result.

#include <cstdint>

#include "core/analysis/lanes.h"
#include "core/plugin.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapVectorSynonym;

Type ResultType(const Context& context, Inst inst, const Message& step) {
  const uint32_t count = context.module().value(step.vector_operand1()).type().component_count();
  return context.FindType({Op::OpTypeVector, 0, 0, {inst.type_id(), Literal(count)}});
}

Verdict CheckOperand(const Context& context, const Message& step, Inst vector, Use use) {
  const Inst inst = use.user();
  const Inst scalar = use.value();
  const Type lane = vector.type().scalar();
  const bool holds_it =
      CanHaveSynonyms(context, vector) && CanHaveSynonyms(context, scalar) &&
      context.facts().synonyms().AreEqual({vector, {step.scalar_position()}}, {scalar});
  return Verdict()
      .Require(vector.type().is_vector(), "an operand is not a vector")
      .Require(lane == scalar.type() || DiffersAtMostInSign(lane, scalar.type()),
               "a vector's components are not of the operand's type")
      .Require(step.scalar_position() < vector.type().component_count(), "the lane is out of range")
      .Require(context.IsAvailable(vector, inst), "a vector is not available there")
      .Prove(holds_it || !CanHaveSynonyms(context, inst),
             "the lane is not known to hold the operand")
      .And(CheckNewUse(context, vector, inst));
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst inst = module.value(step.instruction_id());
  const Inst first = module.value(step.vector_operand1());
  const Inst second = module.value(step.vector_operand2());
  return Verdict()
      .Require(CanBeDoneInALane(inst), "the id is not that of a scalar operation that suits")
      .And(CheckOperand(context, step, first, inst.use(at::OpIAdd::kOperand1)))
      .And(CheckOperand(context, step, second, inst.use(at::OpIAdd::kOperand2)))
      .Require(first.type().component_count() == second.type().component_count(),
               "the vectors differ in length")
      .Require(ResultType(context, inst, step), "the result's vector type is missing")
      .Prove(!inst.type().is_float() || !CanHaveSynonyms(context, inst),
             "two float operations may be rounded or fused differently");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = context.module().value(step.instruction_id());
  const Inst wrapped =
      context.Edit().InsertBefore(inst, {inst.opcode(),
                                         ResultType(context, inst, step).id(),
                                         step.fresh_id(),
                                         {step.vector_operand1(), step.vector_operand2()}});
  RecordSynonym(context, {wrapped, {step.scalar_position()}}, {inst});
}

const RegisterTransformation kKind("Repeats a scalar operation in one lane of a vector.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
