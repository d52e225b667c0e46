// + %fresh = OpVectorShuffle %type %vector1 %vector2 components...
//
// Each component of %fresh equals the one that it was taken from.

#include <algorithm>
#include <cstdint>

#include "core/plugin.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationVectorShuffle;

constexpr uint32_t kUndefinedComponent = 0xFFFFFFFF;

Type ResultType(const Context& context, const Message& step) {
  const Type scalar = context.module().value(step.vector1()).type().scalar();
  return context.FindType({Op::OpTypeVector, 0, 0, {scalar.id(), Literal(step.component_size())}});
}

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst point = Find(module, step.instruction_to_insert_before());
  const Inst first = module.value(step.vector1());
  const Inst second = module.value(step.vector2());
  const auto is_in_range = [&](uint32_t component) {
    return component == kUndefinedComponent ||
           component < first.type().component_count() + second.type().component_count();
  };
  return CheckInsertionPoint(point)
      .Require(first.type().is_vector() && second.type().is_vector(), "an operand is not a vector")
      .Require(first.type().scalar() == second.type().scalar(),
               "the vectors have different component types")
      .Require(context.IsAvailable(first, point) && context.IsAvailable(second, point),
               "a vector is not available there")
      .Require(std::ranges::all_of(step.component(), is_in_range), "a component is out of range")
      .Require(ResultType(context, step), "the result's vector type is missing")
      .Vouch(context.TraitsOf(ResultType(context, step)).is_data(), "that type may not be shuffled")
      .And(CheckNewUse(context, first, point))
      .And(CheckNewUse(context, second, point));
}

void Apply(Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst first = module.value(step.vector1());
  const Inst second = module.value(step.vector2());
  const Inst result = context.Edit().InsertBefore(Find(module, step.instruction_to_insert_before()),
                                                  NewInst{Op::OpVectorShuffle,
                                                          ResultType(context, step).id(),
                                                          step.fresh_id(),
                                                          {first.id(), second.id()}}
                                                      .AddLiterals(step.component()));
  const uint32_t count = first.type().component_count();
  for (uint32_t i = 0; i < result.type().component_count(); ++i) {
    const uint32_t from = result.word(at::OpVectorShuffle::kComponents + i);
    if (from == kUndefinedComponent) continue;
    RecordSynonym(context, {result, {i}},
                  from < count ? Data{first, {from}} : Data{second, {from - count}});
  }
}

const RegisterTransformation kKind("Makes a vector from the components of two others.", Check,
                                   Apply);

}  // namespace
}  // namespace morph
