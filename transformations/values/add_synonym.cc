// + %fresh = OpCopyObject %type %value
// or an operation that changes nothing, such as
// + %fresh = OpIAdd %type %value %zero
//
// %fresh equals %value.

#include <cstdint>

#include "core/analysis/constant_values.h"
#include "core/analysis/pointers.h"
#include "core/plugin.h"
#include "proto/values.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddSynonym;

// The operation on a type's scalars, or OpNop if there is none.
Op OpcodeFor(Message::SynonymType kind, Type scalar) {
  const auto by_type = [&](Op on_int, Op on_float, Op on_bool) {
    return scalar.is_int()     ? on_int
           : scalar.is_float() ? on_float
           : scalar.is_bool()  ? on_bool
                               : Op::OpNop;
  };
  switch (kind) {
    case Message::COPY_OBJECT:
      return Op::OpCopyObject;
    case Message::ADD_ZERO:
      return by_type(Op::OpIAdd, Op::OpFAdd, Op::OpNop);
    case Message::SUB_ZERO:
      return by_type(Op::OpISub, Op::OpFSub, Op::OpNop);
    case Message::MUL_ONE:
      return by_type(Op::OpIMul, Op::OpFMul, Op::OpNop);
    case Message::LOGICAL_OR:
      return by_type(Op::OpNop, Op::OpNop, Op::OpLogicalOr);
    case Message::LOGICAL_AND:
      return by_type(Op::OpNop, Op::OpNop, Op::OpLogicalAnd);
    case Message::BITWISE_OR:
      return by_type(Op::OpBitwiseOr, Op::OpNop, Op::OpNop);
    case Message::BITWISE_XOR:
      return by_type(Op::OpBitwiseXor, Op::OpNop, Op::OpNop);
    default:
      return Op::OpNop;
  }
}

Inst FindIdentity(const Context& context, Message::SynonymType kind, Type type) {
  const bool is_one = kind == Message::MUL_ONE || kind == Message::LOGICAL_AND;
  return FindSplat(context, type, is_one ? BitsOfOne(type.scalar()) : 0);
}

// Arithmetic may flush a denormal, change a NaN, or lose the sign of a zero.
bool IsNormalConstant(Inst value) {
  const uint64_t bits = value.ConstantBits();
  return IsOrdinaryFloat(bits, value.type()) && CutToWidth(bits << 1, value.type()) != 0;
}

bool RecordsAFact(const Context& context, Inst value, Inst point) {
  return !context.facts().IsIrrelevant(value) && !context.IsDead(point);
}

Verdict Check(const Context& context, const Message& step) {
  const Inst value = context.module().value(step.result_id());
  const Inst point = Find(context.module(), step.insert_before());
  const Type type = value.type();
  const Traits traits = context.TraitsOf(type);
  const Op opcode = OpcodeFor(step.synonym_type(), type.scalar());
  const bool is_unrecorded = !RecordsAFact(context, value, point);
  const Verdict verdict =
      CheckInsertionPoint(point)
          .Require(value, "the value is missing")
          .Require(context.IsAvailable(value, point), "the value is not available there")
          .Require(opcode != Op::OpNop, "the operation does not suit the value's type")
          .Prove(is_unrecorded || CanHaveSynonyms(context, value), "the value cannot have synonyms")
          .And(CheckNewUse(context, value, point));
  if (opcode == Op::OpCopyObject) {
    return verdict.Vouch(traits.is_data() || (type.is_pointer() && HasCommonStorageClass(value)),
                         "that type may not be copied");
  }
  return verdict.Require(traits.is_data(), "the module's capabilities allow no such arithmetic")
      .Require(FindIdentity(context, step.synonym_type(), type), "the constant operand is missing")
      .Prove(is_unrecorded || !type.scalar().is_float() || IsNormalConstant(value),
             "float arithmetic may change a zero, a denormal or a NaN");
}

void Apply(Context& context, const Message& step) {
  const Inst value = context.module().value(step.result_id());
  const Inst point = Find(context.module(), step.insert_before());
  NewInst inst = {OpcodeFor(step.synonym_type(), value.type().scalar()),
                  value.type_id(),
                  step.synonym_fresh_id(),
                  {value.id()}};
  if (inst.opcode != Op::OpCopyObject) {
    inst.AddIds({FindIdentity(context, step.synonym_type(), value.type()).id()});
  }
  const Inst synonym = context.Edit().InsertBefore(point, inst);
  if (context.facts().HasIrrelevantPointee(value)) context.facts().MarkPointeeIrrelevant(synonym);
  if (RecordsAFact(context, value, point)) context.facts().synonyms().Add({synonym}, {value});
}

const RegisterTransformation kKind("Makes a value that equals another.", Check, Apply);

}  // namespace
}  // namespace morph
