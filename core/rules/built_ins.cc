#include "core/rules/built_ins.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/ir/decorations.h"
#include "core/rules/calls.h"

namespace morph {

absl::Span<const FreeInput> FreeInput::All() {
  using spv::BuiltIn;
  using spv::ExecutionModel;
  static constexpr FreeInput kAll[] = {
      {BuiltIn::LocalInvocationIndex, ExecutionModel::GLCompute, 1},
      {BuiltIn::LocalInvocationId, ExecutionModel::GLCompute, 3},
      {BuiltIn::GlobalInvocationId, ExecutionModel::GLCompute, 3},
      {BuiltIn::WorkgroupId, ExecutionModel::GLCompute, 3},
      {BuiltIn::NumWorkgroups, ExecutionModel::GLCompute, 3},
      {BuiltIn::VertexIndex, ExecutionModel::Vertex, 1},
      {BuiltIn::InstanceIndex, ExecutionModel::Vertex, 1},
      {BuiltIn::FragCoord, ExecutionModel::Fragment, 4, true},
  };
  return kAll;
}

const FreeInput* FreeInput::Of(uint32_t built_in) {
  const auto* found = std::ranges::find(All(), built_in, [](const FreeInput& input) {
    return static_cast<uint32_t>(input.built_in);
  });
  return found == All().end() ? nullptr : found;
}

const FreeInput* FreeInput::Of(Inst variable) {
  if (variable.type().storage_class() != spv::StorageClass::Input) return nullptr;
  const std::optional<uint32_t> built_in = FindDecoration(variable, spv::Decoration::BuiltIn);
  return built_in ? Of(*built_in) : nullptr;
}

bool FreeInput::Suits(Inst entry_point) const { return StageOf(entry_point) == stage; }

bool IsInInterface(Inst entry_point, Inst variable) {
  for (Use use : variable.annotations()) {
    if (use.user() == entry_point) return true;
  }
  return false;
}

}  // namespace morph
