#include "passes/uniforms.h"

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/analysis/constant_values.h"
#include "core/ir/decorations.h"
#include "proto/values.pb.h"

namespace morph {

std::optional<KnownUniform> PickUniform(PassRun& run,
                                        absl::FunctionRef<bool(Type, uint64_t)> fits) {
  const absl::Span<const KnownUniform> uniforms = run.context().facts().uniforms();
  const uint32_t start = run.random().Below(uniforms.size());
  for (size_t i = 0; i < uniforms.size(); ++i) {
    const KnownUniform& known = uniforms[(start + i) % uniforms.size()];
    const Type type = run.module().type(known.type);
    if (IsHandy(run, type) && fits(type, BitsOfWords(known.words, type))) return known;
  }
  return std::nullopt;
}

bool LoadFromUniform(PassRun& run, Use use) {
  const Inst constant = use.value();
  const auto known = PickUniform(run, [&](Type type, uint64_t bits) {
    return type == constant.type() && bits == constant.ConstantBits();
  });
  if (!known) return false;
  const Inst variable = run.module().def(known->variable);
  proto::TransformationReplaceConstantWithUniform step;
  proto::UniformBufferElementDescriptor& element = *step.mutable_uniform_descriptor();
  element.set_descriptor_set(FindDecoration(variable, spv::Decoration::DescriptorSet).value_or(0));
  element.set_binding(FindDecoration(variable, spv::Decoration::Binding).value_or(0));
  for (uint32_t index : known->path) {
    element.add_index(index);
    Splat(run, IntType(run, 32, true), index);
  }
  PointerType(run, spv::StorageClass::Uniform, constant.type());
  *step.mutable_id_use_descriptor() = Describe(use);
  step.set_fresh_id_for_access_chain(run.FreshId());
  step.set_fresh_id_for_load(run.FreshId());
  return run.Try(step);
}

}  // namespace morph
