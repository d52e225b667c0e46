// - %result = OpCompositeExtract %scalar %vector 2
// + %result = OpVectorExtractDynamic %scalar %vector %two
// or
// - %result = OpCompositeInsert %type %object %vector 2
// + %result = OpVectorInsertDynamic %type %vector %object %two

#include "core/plugin.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationMakeVectorOperationDynamic;

// Both instructions end in the composite and the indices, and a vector takes one index.
Inst VectorOf(Inst inst) {
  return inst.operand(inst.Is(Op::OpCompositeExtract) ? at::OpCompositeExtract::kComposite
                                                      : at::OpCompositeInsert::kComposite);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst inst = context.module().value(step.instruction_result_id());
  const Inst index = context.module().value(step.constant_index_id());
  const Type vector = VectorOf(inst).type();
  const bool is_dead = context.IsDead(inst);
  return Verdict()
      .Require(inst.Is(Op::OpCompositeExtract, Op::OpCompositeInsert) && inst.block(),
               "the id is not that of an extract or an insert")
      .Require(vector.is_vector(), "the composite is not a vector")
      .Require(index.IsConstant() && index.type().is_int(), "the index is not an integer constant")
      .Vouch(context.TraitsOf(vector).is_data() && context.TraitsOf(index.type()).is_data(),
             "the module's capabilities allow no such indexing")
      .Prove(index.Is(Op::OpConstant) && index.ConstantBits() == inst.word(inst.word_count() - 1),
             "the constant may differ from the literal index")
      .Prove(is_dead || !context.facts().IsIrrelevant(index), "the index is irrelevant");
}

void Apply(Context& context, const Message& step) {
  const Inst inst = context.module().value(step.instruction_result_id());
  NewInst dynamic = {Op::OpVectorExtractDynamic, inst.type_id(), inst.id(), {VectorOf(inst).id()}};
  if (inst.Is(Op::OpCompositeInsert)) {
    dynamic.opcode = Op::OpVectorInsertDynamic;
    dynamic.AddIds({inst.word(at::OpCompositeInsert::kObject)});
  }
  context.Edit().Replace(inst, dynamic.AddIds({step.constant_index_id()}));
}

const RegisterTransformation kKind("Gives a vector's extract or insert its index as a value.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
