// + %a = OpCompositeExtract %bool %vector 0
// + %b = OpCompositeExtract %bool %vector 1
// + %c = OpCompositeExtract %bool %vector 2
// + %ab = OpLogicalOr %bool %a %b
// + %abc = OpLogicalOr %bool %c %ab
//   %result = OpAny %bool %vector
//
// %abc equals %result. OpAll takes OpLogicalAnd.

#include <cstdint>

#include "core/plugin.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationExpandVectorReduction;

Verdict Check(const Context& context, const Message& step) {
  const Inst reduction = context.module().value(step.instruction_result_id());
  const Type vector = reduction.operand(at::OpAny::kVector).type();
  return Verdict()
      .Require(reduction.Is(Op::OpAny, Op::OpAll) && vector.is_vector(),
               "the id is not that of an OpAny or an OpAll")
      .Require(step.fresh_ids_size() + uint64_t{1} == 2 * uint64_t{vector.component_count()},
               "it takes a fresh id for each component, and one for each operation");
}

void Apply(Context& context, const Message& step) {
  const Inst reduction = context.module().value(step.instruction_result_id());
  const Inst vector = reduction.operand(at::OpAny::kVector);
  auto fresh = step.fresh_ids().begin();
  const auto add = [&](Op opcode, Operand first, Operand second) {
    return context.Edit().InsertBefore(reduction,
                                       {opcode, reduction.type_id(), *fresh++, {first, second}});
  };
  SmallVector<Id> parts;
  for (uint32_t i = 0; i < vector.type().component_count(); ++i) {
    const Inst part = add(Op::OpCompositeExtract, vector.id(), Literal(i));
    RecordSynonym(context, {part}, {vector, {i}});
    parts.push_back(part.id());
  }
  const Op opcode = reduction.Is(Op::OpAny) ? Op::OpLogicalOr : Op::OpLogicalAnd;
  Inst so_far = add(opcode, parts[0], parts[1]);
  for (size_t i = 2; i < parts.size(); ++i) so_far = add(opcode, parts[i], so_far.id());
  // Each use of an irrelevant or undefined vector may see another value.
  if (CanHaveSynonyms(context, vector)) RecordSynonym(context, {so_far}, {reduction});
}

const RegisterTransformation kKind("Computes an OpAny or OpAll again, a component at a time.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
