#ifndef EXECUTION_VULKAN_COOPERATIVE_MATRICES_H_
#define EXECUTION_VULKAN_COOPERATIVE_MATRICES_H_

#include "absl/status/status.h"
#include "execution/shader_interface.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/physical_device.h"

namespace morph::vulkan {

// That the device lists each type of cooperative matrix, and each product of them, that the shader
// has. The error is Unimplemented.
absl::Status CheckCooperativeMatrices(const PhysicalDevice& device,
                                      const ShaderInterface& interface);

// Cooperative matrices need full subgroups, which SPIR-V 1.6 has without asking. The shader is one
// of the job's.
bool MustAskForFullSubgroups(const Job& job, const Shader& shader);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_COOPERATIVE_MATRICES_H_
