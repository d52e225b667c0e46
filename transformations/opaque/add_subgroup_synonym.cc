// + %fresh = OpGroupNonUniformBroadcastFirst %type %subgroup %value
//
// Or a vote, or a reduction that ignores repeats. Every invocation has the same %value, so %fresh
// equals it whichever of them take part.

#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "core/rules/equations.h"
#include "proto/opaque.pb.h"
#include "transformations/known_values.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSubgroupSynonym;

bool IsReduction(Op opcode) {
  return opcode == Op::OpGroupNonUniformUMin || opcode == Op::OpGroupNonUniformSMax ||
         opcode == Op::OpGroupNonUniformBitwiseAnd || opcode == Op::OpGroupNonUniformBitwiseOr;
}

bool Allows(const Module& module, Op opcode, Type type) {
  const Type scalar = type.scalar();
  if (opcode == Op::OpGroupNonUniformAll || opcode == Op::OpGroupNonUniformAny) {
    return module.Has(spv::Capability::GroupNonUniformVote) && type.is_bool();
  }
  // Other widths need a feature that no capability stands for.
  if (scalar.width() != 32) return false;
  if (opcode == Op::OpGroupNonUniformUMin && scalar.is_signed()) return false;
  if (IsReduction(opcode))
    return module.Has(spv::Capability::GroupNonUniformArithmetic) && scalar.is_int();
  return opcode == Op::OpGroupNonUniformBroadcastFirst &&
         module.Has(spv::Capability::GroupNonUniformBallot);
}

bool IsUniform(const Context& context, Inst value) {
  if (value.IsConstant() || KnownBitsOf(context, value)) return true;
  Inst pointer = value.operand(at::OpLoad::kPointer);
  if (!value.Is(Op::OpLoad) || !IsReadOnly(pointer) ||
      pointer.type().storage_class() == spv::StorageClass::Input)
    return false;
  for (; pointer.IsAccessChain(); pointer = BaseOf(pointer)) {
    for (uint32_t i = at::OpAccessChain::kIndexes; i < pointer.word_count(); ++i) {
      if (!KnownBitsOf(context, pointer.operand(i))) return false;
    }
  }
  return pointer.IsVariable();
}

Inst FindScope(const Context& context) {
  return FindWord(context, static_cast<uint32_t>(spv::Scope::Subgroup));
}

Verdict Check(const Context& context, const Message& step) {
  const Inst value = context.module().value(step.value_id());
  const Inst point = Find(context.module(), step.insert_before());
  return CheckInsertionPoint(point)
      .Require(context.IsAvailable(value, point), "the value is not available there")
      .Require(Allows(context.module(), static_cast<Op>(step.opcode()), value.type()),
               "the module's capabilities allow no such operation")
      .Require(FindScope(context), "the constant for the scope is missing")
      .Require(RunsOnlyInCompute(context, point.function()), "other stages may lack subgroups")
      .Prove(CanBeInEquations(context, value),
             "the value is irrelevant or decorated, or may be undefined")
      .Prove(IsUniform(context, value), "the value may differ between invocations");
}

void Apply(Context& context, const Message& step) {
  const Inst value = context.module().value(step.value_id());
  NewInst inst = {
      static_cast<Op>(step.opcode()), value.type_id(), step.fresh_id(), {FindScope(context).id()}};
  if (IsReduction(inst.opcode)) inst.operands.push_back(Literal(spv::GroupOperation::Reduce));
  const Inst added = context.Edit().InsertBefore(Find(context.module(), step.insert_before()),
                                                 inst.AddIds({value.id()}));
  context.Edit().Inherit(added, value);
  RecordSynonym(context, {added}, {value});
}

const RegisterTransformation kKind("Shares a uniform value across the subgroup.", Check, Apply);

}  // namespace
}  // namespace morph
