#include "execution/vulkan/acceleration_structures.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "execution/scene.h"
#include "execution/vulkan/device_buffers.h"
#include "execution/vulkan/enums.h"

namespace morph::vulkan {
namespace {

// What Vulkan asks of a structure's storage, and the most that it lets a device ask of scratch.
constexpr VkDeviceSize kAlignment = 256;

// The geometries of one structure, each with its number of triangles or instances.
struct Contents {
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<uint32_t> counts;
};

template <typename T>
absl::StatusOr<VkDeviceAddress> Upload(Job& job, absl::Span<const T> items) {
  const size_t size = items.size() * sizeof(T);
  MORPH_ASSIGN_OR_RETURN(
      const AddressedMemory memory,
      CreateAddressedMemory(job, size, kAlignment,
                            VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR));
  std::memcpy(memory.mapped, items.data(), size);
  return memory.address;
}

absl::StatusOr<Contents> Triangles(Job& job) {
  Contents contents;
  for (const scene::Geometry& geometry : scene::kMesh) {
    MORPH_ASSIGN_OR_RETURN(const VkDeviceAddress vertices, Upload(job, geometry.triangles));
    const uint32_t count = geometry.triangles.size();
    const VkAccelerationStructureGeometryTrianglesDataKHR triangles = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {vertices},
        .vertexStride = sizeof(scene::Point),
        .maxVertex = 3 * count - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    // Otherwise a driver may offer a candidate twice.
    VkGeometryFlagsKHR flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
    if (geometry.is_opaque) flags |= VK_GEOMETRY_OPAQUE_BIT_KHR;
    contents.geometries.push_back({.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                                   .geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR,
                                   .geometry = {.triangles = triangles},
                                   .flags = flags});
    contents.counts.push_back(count);
  }
  return contents;
}

absl::StatusOr<Contents> InstancesOf(Job& job, VkAccelerationStructureKHR mesh) {
  const VkAccelerationStructureDeviceAddressInfoKHR info = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, mesh};
  const VkDeviceAddress mesh_address =
      MORPH_VK_FUNCTION(job, vkGetAccelerationStructureDeviceAddressKHR)(job.device, &info);
  std::vector<VkAccelerationStructureInstanceKHR> instances;
  for (const scene::Instance& instance : scene::kInstances) {
    VkAccelerationStructureInstanceKHR& made = instances.emplace_back();
    std::memcpy(&made.transform, &instance.object_to_world, sizeof(made.transform));
    made.instanceCustomIndex = instance.custom_index;
    made.mask = instance.mask;
    made.instanceShaderBindingTableRecordOffset = instance.record_offset;
    made.flags = instance.forces_opaque ? VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR : 0;
    made.accelerationStructureReference = mesh_address;
  }
  MORPH_ASSIGN_OR_RETURN(const VkDeviceAddress address,
                         Upload(job, absl::MakeConstSpan(instances)));
  const VkAccelerationStructureGeometryInstancesDataKHR data = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
      .data = {address}};
  return Contents{{{.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                    .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
                    .geometry = {.instances = data}}},
                  {static_cast<uint32_t>(instances.size())}};
}

bool FetchesPositions(const ShaderInterface& interface) {
  return interface.module->Has(spv::Capability::RayQueryPositionFetchKHR) ||
         interface.module->Has(spv::Capability::RayTracingPositionFetchKHR);
}

absl::StatusOr<VkAccelerationStructureKHR> RecordBuild(VkCommandBuffer commands, Job& job,
                                                       VkAccelerationStructureTypeKHR type,
                                                       const Contents& contents) {
  VkAccelerationStructureBuildGeometryInfoKHR build = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = type,
      .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
      .geometryCount = static_cast<uint32_t>(contents.geometries.size()),
      .pGeometries = contents.geometries.data()};
  if (std::ranges::any_of(job.interfaces, FetchesPositions)) {
    build.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR;
  }
  VkAccelerationStructureBuildSizesInfoKHR sizes = {
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  const auto get_sizes = MORPH_VK_FUNCTION(job, vkGetAccelerationStructureBuildSizesKHR);
  get_sizes(job.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build,
            contents.counts.data(), &sizes);
  MORPH_ASSIGN_OR_RETURN(
      const AddressedMemory storage,
      CreateAddressedMemory(job, sizes.accelerationStructureSize, kAlignment,
                            VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR));
  MORPH_ASSIGN_OR_RETURN(const AddressedMemory scratch,
                         CreateAddressedMemory(job, sizes.buildScratchSize, kAlignment,
                                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  const VkAccelerationStructureCreateInfoKHR info = {
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
      .buffer = storage.buffer,
      .size = sizes.accelerationStructureSize,
      .type = type};
  const auto create = MORPH_VK_FUNCTION(job, vkCreateAccelerationStructureKHR);
  MORPH_RETURN_IF_ERROR(
      StatusOf(create(job.device, &info, nullptr, &build.dstAccelerationStructure),
               "vkCreateAccelerationStructureKHR"));
  job.Own(build.dstAccelerationStructure,
          MORPH_VK_FUNCTION(job, vkDestroyAccelerationStructureKHR));
  build.scratchData.deviceAddress = scratch.address;

  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
  ranges.reserve(contents.counts.size());
  for (uint32_t count : contents.counts) ranges.push_back({count});
  const VkAccelerationStructureBuildRangeInfoKHR* const first_range = ranges.data();
  MORPH_VK_FUNCTION(job, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &build, &first_range);
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                   VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR,
                                   VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, nullptr, 0, nullptr);
  return build.dstAccelerationStructure;
}

}  // namespace

std::vector<SceneBinding> SceneBindings(const Job& job) {
  std::vector<SceneBinding> bindings;
  for (size_t i = 0; i < job.interfaces.size(); ++i) {
    for (const Binding& binding : job.interfaces[i].bindings) {
      if (!binding.is_used || !binding.type.Is(Op::OpTypeAccelerationStructureKHR)) continue;
      auto found = std::ranges::find_if(bindings, [&](const SceneBinding& other) {
        return other.set == binding.set && other.layout.binding == binding.binding;
      });
      if (found == bindings.end()) {
        found = bindings.insert(
            found, {binding.set, {binding.binding, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR}});
      }
      found->layout.descriptorCount =
          std::max(found->layout.descriptorCount,
                   binding.count != 0 ? binding.count : scene::kRuntimeArrayLength);
      found->layout.stageFlags |= VulkanStage(job.test_case.shaders[i].stage);
    }
  }
  return bindings;
}

absl::Status CheckSceneBindings(const Job& job) {
  const std::vector<SceneBinding> bindings = SceneBindings(job);
  if (bindings.empty()) return absl::OkStatus();
  if (!job.physical.extensions.contains(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME)) {
    return absl::UnimplementedError("the device lacks VK_KHR_acceleration_structure");
  }
  VkPhysicalDeviceAccelerationStructurePropertiesKHR limits = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR};
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(job.physical.handle, &all);
  uint64_t count = 0;
  for (const auto& [set, layout] : bindings) {
    count += layout.descriptorCount;
    const bool is_shared = std::ranges::any_of(job.descriptors, [&](const Descriptor& other) {
      return other.set == set && other.binding == layout.binding;
    });
    if (is_shared || set >= all.properties.limits.maxBoundDescriptorSets ||
        layout.binding > UINT16_MAX) {
      return absl::UnimplementedError(
          absl::StrCat("an acceleration structure at set ", set, ", binding ", layout.binding));
    }
  }
  if (count > std::min(limits.maxPerStageDescriptorAccelerationStructures,
                       limits.maxDescriptorSetAccelerationStructures)) {
    return absl::UnimplementedError(
        absl::StrCat("the device lacks room for ", count, " acceleration structures"));
  }
  return absl::OkStatus();
}

absl::Status AddScene(VkCommandBuffer commands, Job& job,
                      const std::vector<VkDescriptorSet>& sets) {
  const std::vector<SceneBinding> bindings = SceneBindings(job);
  if (bindings.empty()) return absl::OkStatus();
  if (MORPH_VK_FUNCTION(job, vkCreateAccelerationStructureKHR) == nullptr) {
    return absl::UnimplementedError("an acceleration structure of SPV_NV_ray_tracing");
  }
  MORPH_ASSIGN_OR_RETURN(const Contents triangles, Triangles(job));
  MORPH_ASSIGN_OR_RETURN(
      VkAccelerationStructureKHR mesh,
      RecordBuild(commands, job, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, triangles));
  MORPH_ASSIGN_OR_RETURN(const Contents instances, InstancesOf(job, mesh));
  MORPH_ASSIGN_OR_RETURN(
      VkAccelerationStructureKHR scene,
      RecordBuild(commands, job, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, instances));
  for (const auto& [set, layout] : bindings) {
    const std::vector<VkAccelerationStructureKHR> elements(layout.descriptorCount, scene);
    const VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr,
        layout.descriptorCount, elements.data()};
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .pNext = &structures,
                                        .dstSet = sets[set],
                                        .dstBinding = layout.binding,
                                        .descriptorCount = layout.descriptorCount,
                                        .descriptorType = layout.descriptorType};
    vkUpdateDescriptorSets(job.device, 1, &write, 0, nullptr);
  }
  return absl::OkStatus();
}

}  // namespace morph::vulkan
