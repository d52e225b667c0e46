// A job's images and samplers. Images stay in the general layout throughout.

#ifndef EXECUTION_VULKAN_IMAGES_H_
#define EXECUTION_VULKAN_IMAGES_H_

#include <cstdint>
#include <map>
#include <vector>

#include "absl/status/status.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/resources.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// By resource, for each that is an image to the job.
std::map<uint32_t, VkImageUsageFlags> ImageUsages(const Job& job);

// A test case holds an input attachment as a sampled image.
VkDescriptorType DescriptorTypeOf(const Job::UsedDescriptor& descriptor);

VkSampleCountFlagBits SampleCountOf(const Job& job, uint32_t resource);

// Whether the device can make each image, with its levels and samples. The error is Unimplemented.
absl::Status CheckImages(const Job& job);

absl::Status CreateImage(Job& job, uint32_t index, VkImageUsageFlags usage, DeviceResource& made);
absl::Status CreateSampler(Job& job, const Sampler& sampler, VkSampler& made);

// From each image's buffer, and back to it. The caller puts barriers between these and the work.
absl::Status RecordUploads(VkCommandBuffer commands, Job& job,
                           const std::vector<DeviceResource>& resources);
absl::Status RecordDownloads(VkCommandBuffer commands, Job& job,
                             const std::vector<DeviceResource>& resources);

// A copy leaves the top byte of a 24-bit depth's word undefined, so this puts back what it was.
void RestoreUnusedBits(const Resource& resource, Bytes& downloaded);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_IMAGES_H_
