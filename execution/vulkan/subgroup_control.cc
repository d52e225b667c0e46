#include "execution/vulkan/subgroup_control.h"

#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "core/ir/grammar.h"
#include "execution/vulkan/enums.h"

namespace morph::vulkan {
namespace {

using Required = SubgroupControl::Required;

absl::Status CheckRequiredSize(const PhysicalDevice& device, uint32_t size, const Shader& shader,
                               const ShaderInterface& interface) {
  if (shader.subgroups.has_varying_size) {
    return absl::UnimplementedError("a subgroup size that is both required and varying");
  }
  VkPhysicalDeviceSubgroupSizeControlProperties limits = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(device.handle, &all);
  if (!std::has_single_bit(size) || size < limits.minSubgroupSize ||
      size > limits.maxSubgroupSize) {
    return absl::UnimplementedError(absl::StrCat("the device lacks subgroups of ", size));
  }
  if ((limits.requiredSubgroupSizeStages & VulkanStage(shader.stage)) == 0) {
    return absl::UnimplementedError("the device lacks a required subgroup size in this stage");
  }
  const auto [x, y, z] = interface.workgroup_size;
  if (uint64_t{x} * y * z > uint64_t{size} * limits.maxComputeWorkgroupSubgroups) {
    return absl::UnimplementedError(absl::StrCat("the device lacks workgroups of more than ",
                                                 limits.maxComputeWorkgroupSubgroups,
                                                 " subgroups of ", size));
  }
  return absl::OkStatus();
}

uint32_t LargestPossibleSize(const PhysicalDevice& device, const Shader& shader) {
  if (shader.subgroups.required != Required::kNone) {
    return RequiredSubgroupSize(device, shader.subgroups);
  }
  // From SPIR-V 1.6 the size may vary without being asked to.
  const bool may_vary = shader.subgroups.has_varying_size || shader.words[1] >= Version(1, 6);
  return may_vary ? device.largest_subgroup : device.subgroups.subgroupSize;
}

}  // namespace

uint32_t RequiredSubgroupSize(const PhysicalDevice& device, const SubgroupControl& control) {
  if (control.required == Required::kLeast) return device.smallest_subgroup;
  if (control.required == Required::kMost) return device.largest_subgroup;
  return control.required == Required::kNumber ? control.size : 0;
}

absl::Status CheckSubgroupControl(const PhysicalDevice& device, const Shader& shader,
                                  const ShaderInterface& interface) {
  const SubgroupControl& control = shader.subgroups;
  if (control == SubgroupControl()) return absl::OkStatus();
  // That version demands both of its features.
  if (device.version < VK_API_VERSION_1_3) {
    return absl::UnimplementedError("subgroup size control on a device older than Vulkan 1.3");
  }
  if (control.is_full) {
    if (shader.stage != spv::ExecutionModel::GLCompute) {
      return absl::UnimplementedError("full subgroups in a draw");
    }
    const uint32_t size = LargestPossibleSize(device, shader);
    if (const uint32_t width = interface.workgroup_size[0]; size == 0 || width % size != 0) {
      return absl::UnimplementedError(
          absl::StrCat("full subgroups of ", size, " in a workgroup that is ", width, " wide"));
    }
  }
  if (control.required == Required::kNone) return absl::OkStatus();
  return CheckRequiredSize(device, RequiredSubgroupSize(device, control), shader, interface);
}

}  // namespace morph::vulkan
