// Vulkan's subgroup size control.

#ifndef EXECUTION_VULKAN_SUBGROUP_CONTROL_H_
#define EXECUTION_VULKAN_SUBGROUP_CONTROL_H_

#include <cstdint>

#include "absl/status/status.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"
#include "execution/vulkan/physical_device.h"

namespace morph::vulkan {

// 0 if no size is required.
uint32_t RequiredSubgroupSize(const PhysicalDevice& device, const SubgroupControl& control);

// Whether the device may be asked for the shader's subgroups. The error is Unimplemented.
absl::Status CheckSubgroupControl(const PhysicalDevice& device, const Shader& shader,
                                  const ShaderInterface& interface);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_SUBGROUP_CONTROL_H_
