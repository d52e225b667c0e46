// Gives each acceleration structure that a shader uses the scene of execution/scene.h.

#ifndef EXECUTION_VULKAN_ACCELERATION_STRUCTURES_H_
#define EXECUTION_VULKAN_ACCELERATION_STRUCTURES_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "execution/vulkan/job.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

struct SceneBinding {
  uint32_t set;
  VkDescriptorSetLayoutBinding layout;
};

// A case has no descriptors for these.
std::vector<SceneBinding> SceneBindings(const Job& job);

// The error is Unimplemented.
absl::Status CheckSceneBindings(const Job& job);

// Records the building of the scene, and writes its descriptors, unless there are none.
absl::Status AddScene(VkCommandBuffer commands, Job& job, const std::vector<VkDescriptorSet>& sets);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_ACCELERATION_STRUCTURES_H_
