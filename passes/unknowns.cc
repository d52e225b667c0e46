#include "passes/unknowns.h"

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "core/analysis/constant_values.h"
#include "core/analysis/pointers.h"
#include "core/rules/built_ins.h"
#include "core/rules/equations.h"
#include "core/rules/rewrites.h"
#include "passes/access_chains.h"
#include "passes/formulas.h"
#include "passes/injection.h"
#include "proto/opaque.pb.h"
#include "transformations/opaque/replace_bool_with_opaque_predicate.h"
#include "transformations/opaque/wrap_operand_in_opaque_identity.h"

namespace morph {
namespace {

bool IsFromOutside(Inst value) {
  while (value.Is(Op::OpBitcast, Op::OpCompositeExtract)) value = value.operand(0);
  return value.Is(Op::OpLoad) && !IsInvocationPrivate(value.operand(at::OpLoad::kPointer));
}

// The input that tells this function's invocations apart, or now and then another of its stage.
Inst FindOrAddBuiltIn(PassRun& run, Function function) {
  const SmallVector<Inst> entry_points = run.context().calls().EntryPointsReaching(function);
  SmallVector<const FreeInput*> inputs;
  for (const FreeInput& input : FreeInput::All()) {
    if (!entry_points.empty() && input.Suits(entry_points.front())) inputs.push_back(&input);
  }
  if (inputs.empty()) return run.module().none();
  const FreeInput* input = run.random().Percent(70) ? inputs.front() : run.random().Pick(inputs);
  for (uint32_t i = at::OpEntryPoint::kName; i < entry_points.front().word_count(); ++i) {
    if (const Inst variable = entry_points.front().operand(i); FreeInput::Of(variable) == input)
      return variable;
  }
  const Type scalar = input->is_float ? FloatType(run, 32) : IntType(run, 32, false);
  proto::TransformationAddBuiltInInput step;
  step.set_built_in(static_cast<uint32_t>(input->built_in));
  step.set_pointer_type_id(
      PointerType(run, spv::StorageClass::Input,
                  input->count > 1 ? VectorType(run, scalar, input->count) : scalar)
          .id());
  step.set_fresh_id(run.FreshId());
  run.Try(step);
  return run.module().def(step.fresh_id());
}

Inst ReadBuiltIn(PassRun& run, Inst point) {
  const Inst variable = FindOrAddBuiltIn(run, point.function());
  if (!variable) return variable;
  Inst value = AddLoad(run, point, variable);
  // Not a fragment's depth, which is not exact.
  if (value.type().is_vector())
    value = Inject(run, point, Op::OpCompositeExtract, value.type().scalar(),
                   {value.id(), Literal(run.random().Below(2))});
  return value.type().is_float() ? Coerce(run, point, value, IntType(run, 32, false)) : value;
}

Inst PickInteger(PassRun& run, Inst point, absl::FunctionRef<bool(Inst)> fits) {
  return PickValue(run, point, ValueGroup::Integers(), [&](Inst value) {
    return value.type().width() == 32 && fits(value) && CanBeInEquations(run.context(), value);
  });
}

// A compiler merges two predicates of one form on one value, and knows the second from the first.
Inst PickDistinctUnknown(PassRun& run, Inst point) {
  const Inst value = PickUnknown(run, point);
  if (!value || run.random().Percent(30)) return value;
  const Op opcode = run.random().Coin() ? Op::OpIAdd : Op::OpBitwiseXor;
  return Inject(run, point, opcode, value.type(),
                {value.id(), Splat(run, value.type(), run.random().Between(1, 16)).id()});
}

bool HideBool(PassRun& run, Use use) {
  using Step = proto::TransformationReplaceBoolWithOpaquePredicate;
  const Inst point = InsertionPointFor(use);
  const Inst x = PickDistinctUnknown(run, point);
  const Inst y = PickInteger(run, point, [&](Inst value) {
    return value.function() && value.type() == x.type() && value != x;
  });
  Step step;
  step.set_form(
      static_cast<Step::Form>(run.random().Between(0, y ? Step::Form_MAX : Step::SEVEN_SQUARES)));
  step.set_x_id(x.id());
  step.set_y_id((y ? y : x).id());
  return TryFormula(run, step, use);
}

bool HideInteger(PassRun& run, Use use) {
  using Step = proto::TransformationWrapOperandInOpaqueIdentity;
  const Inst point = InsertionPointFor(use);
  const Inst unknown = PickUnknown(run, point);
  Step step;
  step.set_form(static_cast<Step::Form>(run.random().Between(0, Step::Form_MAX)));
  step.set_other_id(Coerce(run, point, unknown, use.value().type()).id());
  return TryFormula(run, step, use);
}

bool HideFloat(PassRun& run, Use use) {
  const Inst constant = use.value();
  if (constant.type().width() != 32 || !IsOrdinaryFloat(constant.ConstantBits(), constant.type()))
    return false;
  proto::TransformationReplaceFloatWithBits step;
  *step.mutable_use() = Describe(use);
  step.set_bits_id(UintConstant(run, constant.ConstantBits()).id());
  step.set_fresh_id(run.FreshId());
  return run.Try(step) && MakeOpaque(run, use.value().use(at::OpBitcast::kOperand));
}

}  // namespace

Inst PickUnknown(PassRun& run, Inst point) {
  if (const Inst value = PickInteger(run, point, IsFromOutside)) return value;
  if (const Inst value = ReadBuiltIn(run, point)) return value;
  const Inst uniform = PickValue(run, point, ValueGroup::Any(), [&](Inst value) {
    return value.Is(Op::OpLoad) && value.type().scalar().width() == 32 &&
           IsReadOnly(value.operand(at::OpLoad::kPointer)) &&
           CanBeInEquations(run.context(), value);
  });
  if (uniform) return Coerce(run, point, uniform, IntType(run, 32, false));
  return PickInteger(run, point, [](Inst value) { return !!value.function(); });
}

Inst PickDivergentCondition(PassRun& run, Inst point) {
  const Inst id = ReadBuiltIn(run, point);
  if (!id) return id;
  // A coordinate's low bits are all the same.
  const uint32_t mask = id.Is(Op::OpBitcast) ? 0x00500000 : run.random().Between(1, 3);
  return Coerce(
      run, point,
      Inject(run, point, Op::OpBitwiseAnd, id.type(), {id.id(), Splat(run, id.type(), mask).id()}),
      BoolType(run));
}

bool MakeOpaque(PassRun& run, Use use) {
  const Inst value = use.value();
  if (!CheckComputedOperand(run.context(), use).is_certain()) return false;
  if (value.Is(Op::OpConstantTrue, Op::OpConstantFalse)) return HideBool(run, use);
  if (value.Is(Op::OpConstant) && value.type().is_float()) return HideFloat(run, use);
  return value.type().scalar().is_int() && CanBeInEquations(run.context(), value) &&
         HideInteger(run, use);
}

void MakeBranchOpaque(PassRun& run, Block block) {
  // A compiler's handling of a plain constant needs testing too.
  if (run.random().Percent(85))
    MakeOpaque(run, block.terminator().use(at::OpBranchConditional::kCondition));
}

}  // namespace morph
