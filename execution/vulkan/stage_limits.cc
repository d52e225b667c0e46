// The limits that only a bare pipeline can exceed.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "core/ir/decorations.h"
#include "execution/vulkan/bare_pipeline.h"
#include "execution/vulkan/limits.h"

namespace morph::vulkan {
namespace {

using Mode = spv::ExecutionMode;
using spv::BuiltIn;
using spv::ExecutionModel;
using spv::StorageClass;

uint64_t Locations(const std::vector<Slot>& slots, bool are_of_patch = false) {
  uint64_t count = 0;
  for (const Slot& slot : slots) {
    if (IsDecoratedWithin(slot.variable, spv::Decoration::Patch) != are_of_patch) continue;
    const bool takes_two = slot.type.scalar().width() == 64 && slot.type.component_count() > 2;
    count = std::max(count, slot.location + uint64_t{takes_two ? 2U : 1U});
  }
  return count;
}

// The scalars of that built-in for one vertex, or with no name given, of all the built-ins.
uint64_t BuiltInScalars(const ShaderInterface& interface, StorageClass storage,
                        std::optional<BuiltIn> wanted = std::nullopt) {
  uint64_t count = 0;
  const auto add = [&](std::optional<uint32_t> built_in, Type type) {
    if (built_in && (!wanted || static_cast<BuiltIn>(*built_in) == wanted)) {
      count += ScalarCount(type);
    }
  };
  for (Inst variable : interface.Variables(storage)) {
    Type type = ContentsOf(variable);
    if (IsArrayed(variable, interface.stage())) type = type.component(0);
    add(FindDecoration(variable, spv::Decoration::BuiltIn), type);
    for (uint32_t i = 0; type.is_struct() && i < type.component_count(); ++i) {
      add(FindDecoration(type, spv::Decoration::BuiltIn, i), type.component(i));
    }
  }
  return count;
}

// Vulkan counts built-ins towards these limits. Those that come in are never more than a location's
// worth beside gl_PerVertex.
uint64_t Components(const ShaderInterface& interface, StorageClass storage) {
  return 4 * Locations(storage == StorageClass::Input ? interface.inputs : interface.outputs) +
         BuiltInScalars(interface, storage);
}

uint64_t BytesIn(const ShaderInterface& interface, StorageClass storage) {
  uint64_t bytes = 0;
  for (Inst variable : interface.Variables(storage)) {
    bytes = std::max(bytes, BytesOfVariable(ContentsOf(variable)));
  }
  return bytes;
}

absl::Status CheckDistances(const Job& job, const ShaderInterface& interface) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  for (StorageClass storage : {StorageClass::Input, StorageClass::Output}) {
    const auto count = [&](spv::Capability capability, BuiltIn built_in) {
      return interface.module->Has(capability) ? BuiltInScalars(interface, storage, built_in) : 0;
    };
    const uint64_t clip = count(spv::Capability::ClipDistance, BuiltIn::ClipDistance);
    const uint64_t cull = count(spv::Capability::CullDistance, BuiltIn::CullDistance);
    MORPH_REQUIRE_WITHIN(clip, maxClipDistances);
    MORPH_REQUIRE_WITHIN(cull, maxCullDistances);
    MORPH_REQUIRE_WITHIN(clip + cull, maxCombinedClipAndCullDistances);
  }
  return absl::OkStatus();
}

absl::Status CheckMeshStage(const Job& job, const ShaderInterface& interface) {
  const auto limits = job.physical.Properties<VkPhysicalDeviceMeshShaderPropertiesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT);
  const auto [x, y, z] = interface.workgroup_size;
  const uint64_t shared = WorkgroupBytes(interface);
  const uint64_t payload = BytesIn(interface, StorageClass::TaskPayloadWorkgroupEXT);
  if (interface.stage() == ExecutionModel::TaskEXT) {
    for (size_t i = 0; i < 3; ++i) {
      MORPH_REQUIRE_WITHIN(interface.workgroup_size[i], maxTaskWorkGroupSize[i]);
    }
    MORPH_REQUIRE_WITHIN(uint64_t{x} * y * z, maxTaskWorkGroupInvocations);
    MORPH_REQUIRE_WITHIN(payload, maxTaskPayloadSize);
    MORPH_REQUIRE_WITHIN(shared, maxTaskSharedMemorySize);
    MORPH_REQUIRE_WITHIN(payload + shared, maxTaskPayloadAndSharedMemorySize);
    return absl::OkStatus();
  }
  for (size_t i = 0; i < 3; ++i) {
    MORPH_REQUIRE_WITHIN(interface.workgroup_size[i], maxMeshWorkGroupSize[i]);
  }
  const uint64_t vertices = interface.Mode(Mode::OutputVertices).value_or(0);
  const uint64_t primitives = interface.Mode(Mode::OutputPrimitivesEXT).value_or(0);
  MORPH_REQUIRE_WITHIN(uint64_t{x} * y * z, maxMeshWorkGroupInvocations);
  MORPH_REQUIRE_WITHIN(vertices, maxMeshOutputVertices);
  MORPH_REQUIRE_WITHIN(primitives, maxMeshOutputPrimitives);
  MORPH_REQUIRE_WITHIN(Components(interface, StorageClass::Output), maxMeshOutputComponents);
  MORPH_REQUIRE_WITHIN(shared, maxMeshSharedMemorySize);
  MORPH_REQUIRE_WITHIN(payload + shared, maxMeshPayloadAndSharedMemorySize);
  // At worst each variable's rows are rounded up to the granularity, and its scalars to a vector.
  const uint64_t grain = std::max(
      {limits.meshOutputPerVertexGranularity, limits.meshOutputPerPrimitiveGranularity, 1U});
  uint64_t outputs = 0;
  for (Inst variable : interface.Variables(StorageClass::Output)) {
    const Type type = ContentsOf(variable);
    outputs += (type.component_count() + grain - 1) / grain * grain *
               ((BytesOfVariable(type.component(0)) + 15) / 16 * 16);
  }
  MORPH_REQUIRE_WITHIN(outputs, maxMeshOutputMemorySize);
  MORPH_REQUIRE_WITHIN(payload + outputs, maxMeshPayloadAndOutputMemorySize);
  return absl::OkStatus();
}

absl::Status CheckRayStage(const Job& job, const ShaderInterface& interface) {
  const auto limits = job.physical.Properties<VkPhysicalDeviceRayTracingPipelinePropertiesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR);
  MORPH_REQUIRE_WITHIN(BytesIn(interface, StorageClass::HitAttributeKHR), maxRayHitAttributeSize);
  return absl::OkStatus();
}

absl::Status CheckStage(const Job& job, const ShaderInterface& interface) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  const uint64_t in = Components(interface, StorageClass::Input);
  const uint64_t out = Components(interface, StorageClass::Output);
  const uint64_t vertices = interface.Mode(Mode::OutputVertices).value_or(0);
  const auto needs = [&](spv::Capability capability) {
    return interface.module->Has(capability)
               ? absl::OkStatus()
               : Lacks("this stage without the capability ", CapabilityToString(capability));
  };
  switch (interface.stage()) {
    case ExecutionModel::GLCompute:
      return absl::OkStatus();
    case ExecutionModel::Vertex:
      MORPH_REQUIRE_WITHIN(Locations(interface.inputs), maxVertexInputAttributes);
      MORPH_REQUIRE_WITHIN(interface.inputs.size(), maxVertexInputBindings);
      MORPH_REQUIRE_WITHIN(out, maxVertexOutputComponents);
      if (std::ranges::any_of(interface.inputs,
                              [](const Slot& slot) { return slot.type.scalar().width() == 64; })) {
        return absl::UnimplementedError("a vertex input of 64 bits");
      }
      break;
    case ExecutionModel::TessellationControl: {
      const uint64_t of_patch = 4 * Locations(interface.outputs, /*are_of_patch=*/true);
      MORPH_REQUIRE_WITHIN(std::max<uint64_t>(vertices, job.bare->primitive_size),
                           maxTessellationPatchSize);
      MORPH_REQUIRE_WITHIN(in, maxTessellationControlPerVertexInputComponents);
      MORPH_REQUIRE_WITHIN(out, maxTessellationControlPerVertexOutputComponents);
      MORPH_REQUIRE_WITHIN(of_patch, maxTessellationControlPerPatchOutputComponents);
      MORPH_REQUIRE_WITHIN(vertices * out + of_patch, maxTessellationControlTotalOutputComponents);
      break;
    }
    case ExecutionModel::TessellationEvaluation:
      MORPH_REQUIRE_WITHIN(in, maxTessellationEvaluationInputComponents);
      MORPH_REQUIRE_WITHIN(out, maxTessellationEvaluationOutputComponents);
      break;
    case ExecutionModel::Geometry:
      MORPH_REQUIRE_WITHIN(interface.Mode(Mode::Invocations).value_or(1),
                           maxGeometryShaderInvocations);
      MORPH_REQUIRE_WITHIN(vertices, maxGeometryOutputVertices);
      MORPH_REQUIRE_WITHIN(in, maxGeometryInputComponents);
      MORPH_REQUIRE_WITHIN(out, maxGeometryOutputComponents);
      MORPH_REQUIRE_WITHIN(vertices * out, maxGeometryTotalOutputComponents);
      if (vertices == 0) return absl::UnimplementedError("a geometry shader of no vertices");
      break;
    case ExecutionModel::Fragment:
      MORPH_REQUIRE_WITHIN(4 * Locations(interface.inputs), maxFragmentInputComponents);
      MORPH_REQUIRE_WITHIN(Locations(interface.outputs), maxFragmentOutputAttachments);
      MORPH_REQUIRE_WITHIN(Locations(interface.outputs), maxColorAttachments);
      MORPH_REQUIRE_WITHIN(InputAttachmentCount(interface), maxPerStageDescriptorInputAttachments);
      break;
    case ExecutionModel::TaskEXT:
    case ExecutionModel::MeshEXT:
      MORPH_RETURN_IF_ERROR(needs(spv::Capability::MeshShadingEXT));
      MORPH_RETURN_IF_ERROR(CheckMeshStage(job, interface));
      break;
    default:
      MORPH_RETURN_IF_ERROR(needs(spv::Capability::RayTracingKHR));
      return CheckRayStage(job, interface);
  }
  if (!job.physical.can_draw) return Lacks("a graphics queue");
  // A point needs a size, which it has by default only from Vulkan 1.4.
  if ((interface.Mode(Mode::PointMode) || interface.Mode(Mode::OutputPoints)) &&
      job.physical.version < VK_API_VERSION_1_4 &&
      !interface.module->Has(spv::Capability::GeometryPointSize) &&
      !interface.module->Has(spv::Capability::TessellationPointSize)) {
    return Lacks("a default size for points");
  }
  return CheckDistances(job, interface);
}

absl::Status CheckDeclaredDescriptors(const Job& job) {
  const VkPhysicalDeviceLimits& limits = job.physical.properties.limits;
  MORPH_ASSIGN_OR_RETURN(const DeclaredSets sets, DeclaredDescriptors(job));
  const auto count = [&](std::initializer_list<VkDescriptorType> types) {
    uint64_t total = 0;
    for (const auto& [place, binding] : sets) {
      if (std::ranges::count(types, binding.descriptorType) != 0) total += binding.descriptorCount;
    }
    return total;
  };
  for (const auto& [place, binding] : sets) {
    MORPH_REQUIRE_WITHIN(place.first + uint64_t{1}, maxBoundDescriptorSets);
    if (place.second > kMaxBinding) return Lacks("bindings above ", kMaxBinding);
  }
  MORPH_REQUIRE_WITHIN(count({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}),
                       maxPerStageDescriptorUniformBuffers);
  MORPH_REQUIRE_WITHIN(count({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
                       maxPerStageDescriptorStorageBuffers);
  MORPH_REQUIRE_WITHIN(
      count({VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      maxPerStageDescriptorSamplers);
  MORPH_REQUIRE_WITHIN(
      count({VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
             VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}),
      maxPerStageDescriptorSampledImages);
  MORPH_REQUIRE_WITHIN(
      count({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}),
      maxPerStageDescriptorStorageImages);
  // Every device that has them takes this many.
  constexpr uint64_t kMostAccelerationStructures = 16;
  return CheckAmount(count({VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR}),
                     kMostAccelerationStructures, "assured number of acceleration structures");
}

}  // namespace

absl::Status CheckBarePipeline(const Job& job) {
  for (const ShaderInterface& interface : job.interfaces) {
    MORPH_RETURN_IF_ERROR(CheckStage(job, interface));
  }
  return job.bare->is_run ? absl::OkStatus() : CheckDeclaredDescriptors(job);
}

}  // namespace morph::vulkan
