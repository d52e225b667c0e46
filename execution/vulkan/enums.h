// Vulkan's names for the parts of a test case.

#ifndef EXECUTION_VULKAN_ENUMS_H_
#define EXECUTION_VULKAN_ENUMS_H_

#include "execution/test_case.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// VK_FORMAT_UNDEFINED if Vulkan has no such format.
VkFormat VulkanFormat(const Format& format);

VkDescriptorType VulkanDescriptorType(Descriptor::Kind kind);

VkShaderStageFlagBits VulkanStage(spv::ExecutionModel stage);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_ENUMS_H_
