// A driver for tests: lavapipe as a device of Vulkan 1.N, where N is $OLD_DRIVER_MINOR. It has no
// extensions unless $OLD_DRIVER_HAS_EXTENSIONS is set. It aborts if it is given a structure that
// such a device does not know.

#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "vulkan/vulkan_core.h"

namespace {

struct NewerStructure {
  VkStructureType type;
  uint32_t minor;
  // Whether an extension brings it to older devices.
  bool has_extension;
};

constexpr NewerStructure kNewerStructures[] = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, 2, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, 2, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, 2, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, 2, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, 3, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, 3, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES, 4, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_PROPERTIES, 4, false},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES, 2, true},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES, 2, true},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES, 2, true},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, 2, true},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES, 2, true},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES, 3, true},
    {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3, 3, true},
};

PFN_vkGetPhysicalDeviceProperties real_get_properties;
PFN_vkGetPhysicalDeviceProperties2 real_get_properties_2;
PFN_vkGetPhysicalDeviceFeatures2 real_get_features_2;
PFN_vkGetPhysicalDeviceFormatProperties2 real_get_format_2;
PFN_vkEnumerateDeviceExtensionProperties real_list_extensions;
PFN_vkCreateDevice real_create_device;

template <typename Function>
Function Lavapipe(const char* name) {
  static void* const library = dlopen(MORPH_LAVAPIPE_LIBRARY, RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

uint32_t Minor() {
  const char* minor = std::getenv("OLD_DRIVER_MINOR");
  return minor == nullptr ? 1 : *minor - '0';
}

bool HasExtensions() { return std::getenv("OLD_DRIVER_HAS_EXTENSIONS") != nullptr; }

void Check(const void* chain) {
  for (auto* link = static_cast<const VkBaseInStructure*>(chain); link != nullptr;
       link = link->pNext) {
    for (const auto [type, minor, has_extension] : kNewerStructures) {
      if (link->sType != type || minor <= Minor() || (has_extension && HasExtensions())) continue;
      std::fprintf(stderr, "Vulkan 1.%u has no structure of type %d\n", Minor(), type);
      std::abort();
    }
  }
}

void GetProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  real_get_properties(device, properties);
  properties->apiVersion = VK_MAKE_API_VERSION(0, 1, Minor(), 0);
}

void GetProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
  Check(properties);
  real_get_properties_2(device, properties);
  GetProperties(device, &properties->properties);
}

void GetFeatures2(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
  Check(features);
  real_get_features_2(device, features);
}

void GetFormat2(VkPhysicalDevice device, VkFormat format, VkFormatProperties2* properties) {
  Check(properties);
  real_get_format_2(device, format, properties);
}

VkResult ListExtensions(VkPhysicalDevice device, const char* layer, uint32_t* count,
                        VkExtensionProperties* extensions) {
  if (HasExtensions()) return real_list_extensions(device, layer, count, extensions);
  *count = 0;
  return VK_SUCCESS;
}

VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkDevice* device) {
  Check(info);
  return real_create_device(physical, info, allocator, device);
}

}  // namespace

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return Lavapipe<VkResult (*)(uint32_t*)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  PFN_vkVoidFunction found = Lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name);
  const auto replace = [&]<typename Function>(std::string_view which, Function& real,
                                              Function replacement) {
    if (found == nullptr || which != name) return;
    real = reinterpret_cast<Function>(found);
    found = reinterpret_cast<PFN_vkVoidFunction>(replacement);
  };
  replace("vkGetPhysicalDeviceProperties", real_get_properties, GetProperties);
  replace("vkGetPhysicalDeviceProperties2", real_get_properties_2, GetProperties2);
  replace("vkGetPhysicalDeviceFeatures2", real_get_features_2, GetFeatures2);
  replace("vkGetPhysicalDeviceFormatProperties2", real_get_format_2, GetFormat2);
  replace("vkEnumerateDeviceExtensionProperties", real_list_extensions, ListExtensions);
  replace("vkCreateDevice", real_create_device, CreateDevice);
  return found;
}
