#ifndef EXECUTION_VULKAN_JOB_H_
#define EXECUTION_VULKAN_JOB_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/shader_interface.h"
#include "execution/test_case.h"
#include "execution/vulkan/physical_device.h"
#include "execution/vulkan/result.h"
#include "vulkan/vulkan_core.h"

// Creates a Vulkan object of the named kind, such as Buffer, that lasts as long as the job.
#define MORPH_VK_CREATE(job, kind, info, handle)                              \
  do {                                                                        \
    MORPH_VK_CALL(vkCreate##kind, (job).device, &(info), nullptr, &(handle)); \
    (job).Own(handle, vkDestroy##kind);                                       \
  } while (false)

// An extension's function, which the loader does not export.
#define MORPH_VK_FUNCTION(job, name) \
  reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((job).device, #name))

namespace morph::vulkan {

// Vulkan objects, which are destroyed with it, the newest first.
class Objects {
 public:
  Objects() = default;
  Objects(const Objects&) = delete;
  ~Objects();

  void Add(std::function<void()> destroy) { destroyers_.push_back(std::move(destroy)); }
  void Swap(Objects& other) { destroyers_.swap(other.destroyers_); }

 private:
  std::vector<std::function<void()>> destroyers_;
};

class PipelineStore;

// One run of a test case on a device. It owns the Vulkan objects made for it.
class Job {
 public:
  // A descriptor that a shader uses. The rest are never bound, and count against no limit.
  struct UsedDescriptor : Descriptor {
    VkShaderStageFlags stages = 0;
    // An image's or a buffer's, rather than a sampler's that shares its binding.
    const Binding* declaration = nullptr;
  };

  // CheckCase has passed the case, and given these interfaces.
  Job(const PhysicalDevice& physical, const TestCase& test_case,
      const std::vector<ShaderInterface>& interfaces);
  Job(const Job&) = delete;

  template <typename Handle>
  void Own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    objects.Add([=, owner = device] { destroy(owner, handle, nullptr); });
  }

  bool is_only_compiled() const { return bare != nullptr && !bare->is_run; }

  // That of a colour attachment, unless a shader declares the resource.
  ImageShape ShapeOfResource(uint32_t resource) const;

  const PhysicalDevice& physical;
  const TestCase& test_case;
  const std::vector<ShaderInterface>& interfaces;
  // Both are null for a dispatch.
  const Draw* const draw;
  const BarePipeline* const bare;
  std::vector<Draw::Attribute> attributes;
  std::vector<UsedDescriptor> descriptors;
  // As long as the shaders declare them, and empty if none uses them.
  Bytes push_constants;
  VkShaderStageFlags stages = 0;
  VkDevice device = VK_NULL_HANDLE;
  Objects objects;
};

// Whether the job stays within the device's limits, formats and optional features. The error is
// Unimplemented.
absl::Status CheckLimits(const Job& job);

// Makes the pipeline, and no resource or command.
absl::Status Compile(Job& job);

// The bytes of each resource after the dispatch or the draw.
absl::StatusOr<std::vector<Bytes>> Submit(Job& job, PipelineStore& pipelines);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_JOB_H_
