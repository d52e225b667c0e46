// Every index but a struct's is clamped:
// + %fits = OpULessThanEqual %bool %index %last
// + %clamped = OpSelect %int %fits %index %last
// + %fresh = OpAccessChain %part_pointer %pointer %clamped ...

#include <cstdint>

#include "core/analysis/pointers.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "core/rules/memory.h"
#include "proto/memory.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAccessChain;

struct Index {
  Inst value;
  // The type that it indexes.
  Type whole;
  // The constant for the last component, if the index is clamped.
  Inst last;
};

struct Plan {
  SmallVector<Index> indices;
  Type pointer_type;
};

Plan MakePlan(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Type pointer = module.value(step.pointer_id()).type();
  const Relevance relevance = step.relevant_bounds() ? Relevance::kRelevant : Relevance::kEither;
  SmallVector<Index> indices;
  Type type = pointer.pointee();
  for (Id id : step.index_id()) {
    const Inst value = module.value(id);
    const NewInst last = ScalarConstantOf(value.type(), type.component_count() - 1);
    indices.push_back(
        {value, type, type.is_struct() ? module.none() : FindConstant(context, last, relevance)});
    type = type.component(type.is_struct() ? value.ConstantBits() : 0);
  }
  return {indices, context.FindType(
                       {Op::OpTypePointer, 0, 0, {Literal(pointer.storage_class()), type.id()}})};
}

Verdict CheckIndex(const Context& context, const Index& index, Inst point) {
  const Type type = index.value.type();
  const uint32_t count = index.whole.component_count();
  const Verdict verdict =
      Verdict()
          .Require(count > 0, "an index goes into a scalar, or an array of unknown length")
          .Require(type.is_int() && context.TraitsOf(type).is_data(), "an index is not an integer")
          .Require(context.IsAvailable(index.value, point), "an index is not available there")
          .Prove(!context.TraitsOf(index.whole).Has(Traits::kBuiltIn),
                 "it goes into a block of built-ins")
          .Vouch(!context.TraitsOf(index.whole).Has(Traits::kBuiltIn),
                 "the stage may not use the built-in")
          .And(CheckNewUse(context, index.value, point));
  if (verdict.is_inapplicable()) return verdict;
  if (index.whole.is_struct()) {
    return verdict.Require(
        index.value.Is(Op::OpConstant) && type.width() == 32 && index.value.ConstantBits() < count,
        "a struct's index is not a 32-bit constant in range");
  }
  const bool is_dead = context.IsDead(point);
  return verdict.Require(context.FindType({Op::OpTypeBool}), "the module has no bool type")
      .Require(uint64_t{count - 1} >> (type.width() - 1) == 0, "an index's type is too narrow")
      .Require(index.last, "there is no constant to clamp an index to")
      .Prove(is_dead || context.definedness().IsDefined(index.value), "an index may be undefined")
      // The comparison and the selection could then be given different values.
      .Prove(is_dead || !context.facts().IsIrrelevant(index.value), "an index is irrelevant")
      .Prove(is_dead || !context.facts().IsIrrelevant(index.last), "a bound is irrelevant");
}

Verdict Check(const Context& context, const Message& step) {
  const Inst pointer = context.module().value(step.pointer_id());
  const Inst point = Find(context.module(), step.instruction_to_insert_before());
  const Plan plan = MakePlan(context, step);
  Verdict verdict = CheckPointer(context, pointer, point)
                        .Require(plan.indices.size() <= kMaxIndices, "there are too many indices");
  int clamps = 0;
  for (const Index& index : plan.indices) {
    verdict = verdict.And(CheckIndex(context, index, point));
    clamps += !index.whole.is_struct();
  }
  const auto& pairs = step.fresh_ids_for_clamping();
  const auto is_whole = [](const proto::UInt32Pair& pair) { return pair.first() && pair.second(); };
  return verdict
      .Require(
          pairs.size() >= clamps && std::all_of(pairs.begin(), pairs.begin() + clamps, is_whole),
          "there are too few fresh ids for clamping")
      .Require(plan.pointer_type, "the result's pointer type is missing")
      .Vouch(!IsDecorated(plan.pointer_type), "the result's pointer type has a layout")
      .Prove(plan.indices.empty() || !PointsToInterfaceArray(pointer),
             "it indexes an array of descriptors, inputs or outputs");
}

void Apply(Context& context, const Message& step) {
  const Inst point = Find(context.module(), step.instruction_to_insert_before());
  const Plan plan = MakePlan(context, step);
  Editor editor = context.Edit();
  NewInst chain = {Op::OpAccessChain, plan.pointer_type.id(), step.fresh_id(), {step.pointer_id()}};
  auto fresh = step.fresh_ids_for_clamping().begin();
  for (const auto& [value, whole, last] : plan.indices) {
    if (whole.is_struct()) {
      chain.AddIds({value.id()});
      continue;
    }
    const Id fits = fresh->first();
    const Id clamped = (fresh++)->second();
    editor.InsertBefore(point, {Op::OpULessThanEqual,
                                context.FindType({Op::OpTypeBool}).id(),
                                fits,
                                {value.id(), last.id()}});
    editor.InsertBefore(point,
                        {Op::OpSelect, value.type_id(), clamped, {fits, value.id(), last.id()}});
    chain.AddIds({clamped});
  }
  const Inst added = editor.InsertBefore(point, chain);
  if (context.facts().HasIrrelevantPointee(BaseOf(added)))
    context.facts().MarkPointeeIrrelevant(added);
}

const RegisterTransformation kKind("Makes a pointer to a part, with clamped indices.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
