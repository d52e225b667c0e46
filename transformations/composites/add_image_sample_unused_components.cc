//   %longer = OpCompositeConstruct %vector %coordinate %anything...
// - %texel = OpImageSample... %type %image %coordinate ...
// + %texel = OpImageSample... %type %image %longer ...

#include "core/analysis/sampling.h"
#include "core/ir/decorations.h"
#include "core/plugin.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

using Message = proto::TransformationAddImageSampleUnusedComponents;

Verdict Check(const Context& context, const Message& step) {
  const Module& module = context.module();
  const Inst sample = Find(module, step.instruction_descriptor());
  const Inst coordinate = CoordinateOfSample(sample).value();
  const Inst longer = module.value(step.coordinate_with_unused_components_id());
  const Definedness& definedness = context.definedness();
  const Verdict anywhere =
      Verdict()
          .Require(coordinate, "the described instruction does not sample an image")
          .Require(
              longer.type().is_vector() && longer.type().scalar() == coordinate.type().scalar(),
              "the new coordinate is not a vector of the old one's scalars")
          .Require(longer.type().component_count() > coordinate.type().component_count(),
                   "the new coordinate is no longer than the old")
          .Require(context.IsAvailable(longer, sample), "the new coordinate is not available there")
          .Prove(!module.Has(spv::Capability::Kernel), "OpenCL fixes the length of a coordinate")
          .And(CheckNewUse(context, longer, sample));
  if (anywhere.is_inapplicable() || context.IsDead(sample)) return anywhere;
  return anywhere
      .Prove(longer.Is(Op::OpCompositeConstruct) &&
                 longer.operand(at::OpCompositeConstruct::kConstituents) == coordinate,
             "the new coordinate is not built from the old")
      .Prove(!context.facts().IsIrrelevant(coordinate) && !context.facts().IsIrrelevant(longer),
             "a coordinate is irrelevant")
      .Prove(!IsDecorated(longer), "the new coordinate is decorated")
      .Prove(definedness.Of(longer) <= definedness.Of(sample),
             "the new components may be undefined");
}

void Apply(Context& context, const Message& step) {
  context.Edit().SetOperand(
      CoordinateOfSample(Find(context.module(), step.instruction_descriptor())),
      step.coordinate_with_unused_components_id());
}

const RegisterTransformation kKind("Gives a sample's coordinate components that it does not use.",
                                   Check, Apply);

}  // namespace
}  // namespace morph
