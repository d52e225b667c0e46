#include "execution/vulkan/physical_device.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "execution/vulkan/result.h"

namespace morph::vulkan {
namespace {

constexpr uint32_t kOldestVersion = VK_API_VERSION_1_3;
constexpr uint32_t kNewestVersion = VK_API_VERSION_1_4;

// A structure known only by its type and size, in words that are aligned for any member.
using RawStructure = std::vector<uint64_t>;

RawStructure Blank(const Structure& structure, void* next) {
  RawStructure raw((structure.size + sizeof(uint64_t) - 1) / sizeof(uint64_t));
  const VkBaseOutStructure header = {structure.type, static_cast<VkBaseOutStructure*>(next)};
  std::memcpy(raw.data(), &header, sizeof(header));
  return raw;
}

bool IsSet(VkPhysicalDevice device, const DeviceFlag& flag) {
  if (flag.structure.size == 0) return true;
  RawStructure raw = Blank(flag.structure, nullptr);
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  const void* answer = raw.data();
  if (flag.is_property) {
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              raw.data()};
    vkGetPhysicalDeviceProperties2(device, &properties);
  } else {
    if (flag.structure.type == features.sType) {
      answer = &features;
    } else {
      features.pNext = raw.data();
    }
    vkGetPhysicalDeviceFeatures2(device, &features);
  }
  uint32_t bits = 0;
  std::memcpy(&bits, static_cast<const char*>(answer) + flag.offset, sizeof(bits));
  return (bits & flag.mask) == flag.mask;
}

bool IsAvailable(const PhysicalDevice& device, const Enabler& way) {
  return (way.extension.empty() ? way.version <= device.version
                                : device.extensions.contains(way.extension)) &&
         IsSet(device.handle, way.flag);
}

void AddWithDependencies(const PhysicalDevice& device, std::string_view extension,
                         Extensions& needed) {
  if (!device.extensions.contains(extension) || !needed.emplace(extension).second) return;
  for (const ExtensionNeed& need : ExtensionNeeds()) {
    if (need.extension == extension) AddWithDependencies(device, need.other_extension, needed);
  }
}

absl::StatusOr<PhysicalDevice> Describe(VkInstance instance, VkPhysicalDevice handle) {
  PhysicalDevice device = {instance, handle};
  device.properties_1_3 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  device.properties_1_2 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                           &device.properties_1_3};
  device.properties_1_1 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                           &device.properties_1_2};
  VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            &device.properties_1_1};
  vkGetPhysicalDeviceProperties2(handle, &properties);
  device.properties_1_1.pNext = device.properties_1_2.pNext = nullptr;
  device.properties = properties.properties;
  device.version = std::min(device.properties.apiVersion, kNewestVersion);

  device.features_1_2 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        &device.features_1_2};
  vkGetPhysicalDeviceFeatures2(handle, &features);
  device.features = features.features;
  vkGetPhysicalDeviceMemoryProperties(handle, &device.memory);

  uint32_t count = 0;
  MORPH_VK_CALL(vkEnumerateDeviceExtensionProperties, handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  MORPH_VK_CALL(vkEnumerateDeviceExtensionProperties, handle, nullptr, &count, extensions.data());
  for (const auto& extension : extensions) device.extensions.emplace(extension.extensionName);

  vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(handle, &count, families.data());
  for (uint32_t i = 0; i < count && !device.can_draw; ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
    device.queue_family = i;
    device.can_draw = (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
  }
  return device;
}

}  // namespace

absl::StatusOr<PhysicalDevice> PhysicalDevice::Find(std::string_view name) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .pApplicationName = "spirv-morph",
                                         .apiVersion = kNewestVersion};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance = VK_NULL_HANDLE;
  MORPH_VK_CALL(vkCreateInstance, &info, nullptr, &instance);
  uint32_t count = 0;
  MORPH_VK_CALL(vkEnumeratePhysicalDevices, instance, &count, nullptr);
  std::vector<VkPhysicalDevice> handles(count);
  MORPH_VK_CALL(vkEnumeratePhysicalDevices, instance, &count, handles.data());
  std::vector<std::string> others;
  for (VkPhysicalDevice handle : handles) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(handle, &properties);
    if (properties.apiVersion >= kOldestVersion &&
        absl::StrContainsIgnoreCase(properties.deviceName, name)) {
      return Describe(instance, handle);
    }
    others.push_back(absl::StrCat("'", properties.deviceName, "' (Vulkan 1.",
                                  VK_API_VERSION_MINOR(properties.apiVersion), ")"));
  }
  return absl::NotFoundError(
      absl::StrCat("there is no device of Vulkan 1.3 or later",
                   name.empty() ? "" : absl::StrCat(" with '", name, "' in its name"),
                   others.empty() ? "" : ", only ", absl::StrJoin(others, ", ")));
}

absl::Status PhysicalDevice::AddExtensionsFor(const Module& module, Extensions& needed) const {
  // It makes more results certain, and a device that has the extension has its feature.
  AddWithDependencies(*this, VK_KHR_MAINTENANCE_8_EXTENSION_NAME, needed);
  for (Inst inst : module.instructions()) {
    if (!inst.Is(Op::OpCapability, Op::OpExtension)) break;
    const std::vector<Enabler> enablers = EnablersOf(inst);
    const auto enabler =
        std::ranges::find_if(enablers, [&](const Enabler& way) { return IsAvailable(*this, way); });
    if (enabler == enablers.end()) {
      return absl::UnimplementedError(absl::StrCat(
          "the device lacks ",
          inst.Is(Op::OpExtension)
              ? inst.StringAt(at::OpExtension::kName)
              : absl::StrCat("the capability ", CapabilityToString(static_cast<spv::Capability>(
                                                    inst.word(at::OpCapability::kCapability))))));
    }
    AddWithDependencies(*this, enabler->extension, needed);
  }
  return absl::OkStatus();
}

Freedoms PhysicalDevice::freedoms() const {
  const uint32_t usual = properties_1_1.subgroupSize;
  return {.poisons_negative_remainders = !extensions.contains(VK_KHR_MAINTENANCE_8_EXTENSION_NAME),
          .smallest_subgroup = std::max(std::min(usual, properties_1_3.minSubgroupSize), 1u),
          .largest_subgroup = std::max({usual, properties_1_3.maxSubgroupSize, 1u})};
}

proto::Profile PhysicalDevice::profile() const {
  std::set<std::string_view> capabilities, spirv_extensions;
  for (const Enabler& way : Enablers()) {
    if (!IsAvailable(*this, way)) continue;
    if (way.declaration.extension.empty()) {
      capabilities.insert(CapabilityToString(way.declaration.capability));
    } else {
      spirv_extensions.insert(way.declaration.extension);
    }
  }
  proto::Profile profile;
  profile.set_name("the device");
  profile.set_newest_version("1.6");
  for (std::string_view name : capabilities) profile.add_capabilities(name);
  for (std::string_view name : spirv_extensions) profile.add_extensions(name);
  return profile;
}

absl::StatusOr<VkDevice> PhysicalDevice::CreateDevice(const Extensions& needed) const {
  void* chain = nullptr;
  std::map<VkStructureType, RawStructure> extension_features;
  for (const ExtensionNeed& need : ExtensionNeeds()) {
    // A version's structure may not be chained together with those that it took in.
    const bool is_core = need.promoted_to != 0 && need.promoted_to <= version;
    if (need.features.size != 0 && !is_core && needed.contains(need.extension) &&
        !extension_features.contains(need.features.type)) {
      chain = (extension_features[need.features.type] = Blank(need.features, chain)).data();
    }
  }
  VkPhysicalDeviceVulkan14Features v14 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES,
                                          chain};
  VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          version >= VK_API_VERSION_1_4 ? &v14 : chain};
  VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                          &v13};
  VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                          &v12};
  VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  vkGetPhysicalDeviceFeatures2(handle, &all);
  all.features.robustBufferAccess = VK_FALSE;
  v11.protectedMemory = VK_FALSE;
  v12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  v13.robustImageAccess = VK_FALSE;

  std::vector<const char*> names;
  names.reserve(needed.size());
  for (const std::string& name : needed) names.push_back(name.c_str());
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = queue_family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &all,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                   .ppEnabledExtensionNames = names.data()};
  VkDevice device = VK_NULL_HANDLE;
  MORPH_VK_CALL(vkCreateDevice, handle, &info, nullptr, &device);
  return device;
}

}  // namespace morph::vulkan
