// + %fresh = OpSelect %type %true %value %other
// - ... %value ...
// + ... %fresh ...
//
// Once the condition is opaque, a compiler must keep all that computes %other. Before SPIR-V 1.4 a
// vector takes a vector of conditions, which is built from one copy of the constant.

#include <algorithm>
#include <utility>

#include "core/analysis/operand_roles.h"
#include "core/plugin.h"
#include "core/rules/rewrites.h"
#include "core/rules/signatures.h"
#include "proto/opaque.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationWrapOperandInSelect;

bool NeedsLanes(const Context& context, Type type) {
  return type.is_vector() && context.module().version() < Version(1, 4);
}

Type LanesFor(const Context& context, Type type) {
  return context.FindType(
      {Op::OpTypeVector,
       0,
       0,
       {context.FindType({Op::OpTypeBool}).id(), Literal(type.component_count())}});
}

bool IsConvertedInteger(Inst value) {
  if (!value.Is(Op::OpCompositeConstruct))
    return value.Is(Op::OpConvertSToF, Op::OpConvertUToF) && value.type().scalar().width() >= 32;
  const Inst first = value.operand(0);
  return std::ranges::count(value.WordsFrom(0), first.id()) == value.word_count() &&
         IsConvertedInteger(first);
}

Verdict Check(const Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Type type = use.value().type();
  const Inst other = context.module().value(step.other_id());
  return CheckComputedOperand(context, use)
      .Require(type.scalar().is_scalar() && context.TraitsOf(type).is_data(),
               "the operand is not a scalar or a vector")
      .Require(other.type() == type, "the other value is missing, or of another type")
      .Require(context.IsAvailable(other, use.point()), "the other value is not available there")
      .Require(FindBool(context, step.condition_value()) &&
                   (!NeedsLanes(context, type) || LanesFor(context, type)),
               "the condition or its type is missing")
      .Prove(HasOnlyDecorations(use.value(), {spv::Decoration::RelaxedPrecision}),
             "a decoration would be lost")
      .Prove(context.IsDead(use.point()) ||
                 context.definedness().Of(other) != Definedness::Level::kUndefined,
             "the other value may be undefined")
      // A compiler may assume that no operand is infinite or a NaN, even one that is not chosen.
      .Prove(
          context.IsDead(use.point()) || !type.scalar().is_float() ||
              (IsConvertedInteger(other) && !context.module().Has(spv::Capability::FloatControls2)),
          "an operand may be infinite or a NaN")
      // The selection could then be given any value.
      .Prove(context.IsDead(use.point()) || !context.facts().IsIrrelevant(use.value()) ||
                 RoleOf(context.types(), use) == Role::kFree,
             "the operand is irrelevant, but constrained")
      .And(CheckNewUse(other));
}

void Apply(Context& context, const Message& step) {
  const Use use = Find(context.module(), step.use());
  const Inst value = use.value();
  const Inst point = InsertionPointFor(use);
  Editor edit = context.Edit();
  Inst condition = FindBool(context, step.condition_value());
  if (NeedsLanes(context, value.type())) {
    edit.InsertBefore(
        point,
        {Op::OpCopyObject, condition.type_id(), step.condition_fresh_id(), {condition.id()}});
    NewInst lanes = {Op::OpCompositeConstruct, LanesFor(context, value.type()).id(),
                     step.lanes_fresh_id()};
    lanes.operands.assign(value.type().component_count(), step.condition_fresh_id());
    condition = edit.InsertBefore(point, lanes);
  }
  NewInst select = {Op::OpSelect,
                    value.type_id(),
                    step.fresh_id(),
                    {condition.id(), value.id(), step.other_id()}};
  if (!step.condition_value())
    std::swap(select.operands[at::OpSelect::kObject1], select.operands[at::OpSelect::kObject2]);
  const Inst result = edit.InsertBefore(point, select);
  edit.Inherit(result, value);
  edit.SetOperand(use, result.id());
  RecordSynonym(context, {result}, {value});
}

const RegisterTransformation kKind("Selects an operand over another value.", Check, Apply);

}  // namespace
}  // namespace morph
