// A driver for tests: lavapipe, with faults that a compute pipeline asks for through the value of
// its first specialization constant.

#include "execution/vulkan/faulty_driver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "vulkan/vulkan_core.h"

namespace morph::vulkan {
namespace {

PFN_vkGetDeviceProcAddr real_get_device_function;
PFN_vkCreateComputePipelines real_create_pipelines;
PFN_vkQueueWaitIdle real_wait;
Fault last_fault = Fault::kNone;

template <typename Function>
Function Lavapipe(const char* name) {
  static void* const library = dlopen(MORPH_LAVAPIPE_LIBRARY, RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

VkResult CreatePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                         const VkComputePipelineCreateInfo* infos,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  if (last_fault == Fault::kCrashNextTime) std::abort();
  last_fault = Fault::kNone;
  if (const VkSpecializationInfo& constants = *infos->stage.pSpecializationInfo;
      constants.dataSize != 0) {
    std::memcpy(&last_fault, constants.pData, sizeof(last_fault));
  }
  if (last_fault == Fault::kCrash) {
    std::fputs("assertion failed: the test asked for it\n", stderr);
    std::abort();
  }
  while (last_fault == Fault::kHang) pause();
  if (last_fault == Fault::kReject) return VK_ERROR_UNKNOWN;
  return real_create_pipelines(device, cache, count, infos, allocator, pipelines);
}

VkResult Wait(VkQueue queue) {
  const VkResult result = real_wait(queue);
  return last_fault == Fault::kLoseDevice ? VK_ERROR_DEVICE_LOST : result;
}

template <typename Function>
PFN_vkVoidFunction Replace(PFN_vkVoidFunction found, Function& real, Function replacement) {
  real = reinterpret_cast<Function>(found);
  return reinterpret_cast<PFN_vkVoidFunction>(replacement);
}

PFN_vkVoidFunction GetDeviceFunction(VkDevice device, const char* name) {
  const PFN_vkVoidFunction found = real_get_device_function(device, name);
  const std::string_view wanted = name;
  if (wanted == "vkCreateComputePipelines")
    return Replace(found, real_create_pipelines, CreatePipelines);
  return wanted == "vkQueueWaitIdle" ? Replace(found, real_wait, Wait) : found;
}

}  // namespace

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return Lavapipe<VkResult (*)(uint32_t*)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = Lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
  if (found == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") return found;
  return Replace(found, real_get_device_function, GetDeviceFunction);
}

}  // namespace morph::vulkan
