// A driver for tests: lavapipe, with faults that a compute pipeline asks for through the value of
// its first specialization constant, or that the variables of faulty_driver.h ask for.

#include "execution/vulkan/faulty_driver.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>

#include "vulkan/vulkan_core.h"

namespace morph::vulkan {
namespace {

PFN_vkGetDeviceProcAddr real_get_device_function;
PFN_vkCreateComputePipelines real_create_pipelines;
PFN_vkQueueSubmit real_submit;
PFN_vkQueueWaitIdle real_wait;
PFN_vkCreateDevice real_create_device;
PFN_vkCreateShaderModule real_create_module;
Fault module_fault = Fault::kNone;
Fault last_fault = Fault::kNone;

template <typename Function>
Function Lavapipe(const char* name) {
  static void* const library = dlopen(MORPH_LAVAPIPE_LIBRARY, RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* device) {
  const char* losses = std::getenv(kLossesVariable);
  if (losses != nullptr && std::getenv(kStaysLostVariable) != nullptr &&
      access(losses, F_OK) == 0) {
    return VK_ERROR_DEVICE_LOST;
  }
  return real_create_device(physical, info, allocator, device);
}

VkResult CreateModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpCopyMemory = 63;
  const char* fault = std::getenv(kFaultVariable);
  module_fault = Fault::kNone;
  for (size_t i = kHeaderWords; fault != nullptr && i < info->codeSize / sizeof(uint32_t);
       i += info->pCode[i] >> 16) {
    if ((info->pCode[i] & 0xFFFF) == kOpCopyMemory) module_fault = static_cast<Fault>(*fault - '0');
  }
  return real_create_module(device, info, allocator, module);
}

VkResult CreatePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                         const VkComputePipelineCreateInfo* infos,
                         const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  if (last_fault == Fault::kCrashNextTime) std::abort();
  if (const char* file = std::getenv(kCompilationsVariable))
    std::ofstream(file, std::ios::app) << 'x';
  last_fault = module_fault;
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
  if (last_fault == Fault::kRejectAsOutOfMemory) return VK_ERROR_OUT_OF_HOST_MEMORY;
  if (last_fault == Fault::kRejectAndPrintCaches) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (std::strstr(*entry, "CACHE") != nullptr) dprintf(STDOUT_FILENO, "%s\n", *entry);
    }
    return VK_ERROR_UNKNOWN;
  }
  return real_create_pipelines(device, cache, count, infos, allocator, pipelines);
}

VkResult Submit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  if (const char* file = std::getenv(kSubmissionsVariable))
    std::ofstream(file, std::ios::app) << 'x';
  return real_submit(queue, count, infos, fence);
}

VkResult Wait(VkQueue queue) {
  const VkResult result = real_wait(queue);
  if (last_fault != Fault::kLoseDevice) return result;
  if (const char* losses = std::getenv(kLossesVariable))
    std::ofstream(losses, std::ios::app) << 'x';
  return VK_ERROR_DEVICE_LOST;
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
  if (wanted == "vkCreateShaderModule") return Replace(found, real_create_module, CreateModule);
  if (wanted == "vkQueueSubmit") return Replace(found, real_submit, Submit);
  return wanted == "vkQueueWaitIdle" ? Replace(found, real_wait, Wait) : found;
}

}  // namespace

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return Lavapipe<VkResult (*)(uint32_t*)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction found = Lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
  if (found == nullptr) return found;
  const std::string_view wanted = name;
  if (wanted == "vkCreateDevice") return Replace(found, real_create_device, CreateDevice);
  if (wanted != "vkGetDeviceProcAddr") return found;
  return Replace(found, real_get_device_function, GetDeviceFunction);
}

}  // namespace morph::vulkan
