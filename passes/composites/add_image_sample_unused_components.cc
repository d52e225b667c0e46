#include <algorithm>
#include <cstdint>

#include "core/analysis/sampling.h"
#include "passes/matches.h"
#include "passes/services.h"
#include "proto/composites.pb.h"

namespace morph {
namespace {

constexpr uint32_t kLongest = 4;

void Pad(PassRun& run, Inst sample) {
  const Inst coordinate = CoordinateOfSample(sample).value();
  const Type scalar = coordinate.type().scalar();
  const uint32_t count = std::max(coordinate.type().component_count(), 1u);
  if (count >= kLongest || run.context().facts().IsIrrelevant(coordinate)) return;
  const uint32_t longer = run.random().Between(count + 1, kLongest);

  proto::TransformationCompositeConstruct construct;
  construct.set_composite_type_id(VectorType(run, scalar, longer).id());
  construct.add_component(coordinate.id());
  for (uint32_t i = count; i < longer; ++i) {
    construct.add_component(Zero(run, scalar, Relevance::kIrrelevant).id());
  }
  *construct.mutable_instruction_to_insert_before() = Describe(sample);
  construct.set_fresh_id(run.FreshId());
  run.Try(construct);

  proto::TransformationAddImageSampleUnusedComponents step;
  step.set_coordinate_with_unused_components_id(construct.fresh_id());
  *step.mutable_instruction_descriptor() = Describe(sample);
  run.Try(step);
}

void Run(PassRun& run) {
  if (run.module().Has(spv::Capability::Kernel)) return;
  const auto is_sample = [](Inst inst) { return !!CoordinateOfSample(inst); };
  AtSomeMatches(run, is_sample, [&](Inst sample) { Pad(run, sample); });
}

const RegisterPass kPass({
    .name = "add_image_sample_unused_components",
    .summary = "Pads the coordinates of image samples.",
    .chance = {20, 80},
    .then = {"replace_irrelevant_ids"},
    .run = Run,
});

}  // namespace
}  // namespace morph
