#include "execution/vulkan/physical_device.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "execution/vulkan/result.h"

namespace morph::vulkan {
namespace {

constexpr uint32_t kOldestVersion = VK_API_VERSION_1_1;
constexpr uint32_t kNewestVersion = VK_API_VERSION_1_4;

// They let valid modules do things that no capability stands for.
constexpr std::pair<std::string_view, uint32_t> kExtensionsOfLaterVersions[] = {
    {VK_KHR_SPIRV_1_4_EXTENSION_NAME, VK_API_VERSION_1_2},
    {VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME, VK_API_VERSION_1_2},
    {VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME, VK_API_VERSION_1_2},
    {VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME, VK_API_VERSION_1_3},
    {VK_KHR_MAINTENANCE_4_EXTENSION_NAME, VK_API_VERSION_1_3},
};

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
  // Enabling the model without that scope would forbid the scope to every module.
  if (way.declaration.capability == spv::Capability::VulkanMemoryModel &&
      !device.has_memory_model_device_scope) {
    return false;
  }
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

template <typename Features>
Features FeaturesOf(const PhysicalDevice& device, VkStructureType type) {
  Features features = {type};
  VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &features};
  vkGetPhysicalDeviceFeatures2(device.handle, &all);
  return features;
}

// A device may be asked only for the structures of its version and its extensions.
void ReadFeatures(PhysicalDevice& device) {
  vkGetPhysicalDeviceFeatures(device.handle, &device.features);
  device.has_scalar_block_layout =
      device.Has(VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME, VK_API_VERSION_1_2) &&
      FeaturesOf<VkPhysicalDeviceScalarBlockLayoutFeatures>(
          device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES)
          .scalarBlockLayout;
  device.has_memory_model_device_scope =
      device.Has(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME, VK_API_VERSION_1_2) &&
      FeaturesOf<VkPhysicalDeviceVulkanMemoryModelFeatures>(
          device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES)
          .vulkanMemoryModelDeviceScope;
  // A device that has one of these must have its feature.
  device.has_subgroup_extended_types =
      device.Has(VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME, VK_API_VERSION_1_2);
  device.has_zero_initialized_workgroup_memory =
      device.Has(VK_KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_EXTENSION_NAME, VK_API_VERSION_1_3);
  device.has_maintenance4 = device.Has(VK_KHR_MAINTENANCE_4_EXTENSION_NAME, VK_API_VERSION_1_3);
}

void ReadProperties(PhysicalDevice& device) {
  vkGetPhysicalDeviceMemoryProperties(device.handle, &device.memory);
  device.subgroups = device.Properties<VkPhysicalDeviceSubgroupProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  device.smallest_subgroup = device.largest_subgroup = device.subgroups.subgroupSize;
  if (device.Has(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, VK_API_VERSION_1_3)) {
    const auto sizes = device.Properties<VkPhysicalDeviceSubgroupSizeControlProperties>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    device.smallest_subgroup = std::min(device.smallest_subgroup, sizes.minSubgroupSize);
    device.largest_subgroup = std::max(device.largest_subgroup, sizes.maxSubgroupSize);
  }
  if (device.Has(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, VK_API_VERSION_1_2)) {
    device.float_controls = device.Properties<VkPhysicalDeviceFloatControlsProperties>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
  }
  // Each vendor packs this number in its own way.
  device.driver = absl::StrCat("driver 0x", absl::Hex(device.properties.driverVersion));
  if (device.Has(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, VK_API_VERSION_1_2)) {
    const auto driver = device.Properties<VkPhysicalDeviceDriverProperties>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    device.driver = absl::StrCat(driver.driverName, " ", driver.driverInfo);
  }
}

absl::StatusOr<PhysicalDevice> Describe(VkInstance instance, VkPhysicalDevice handle) {
  PhysicalDevice device = {instance, handle};
  vkGetPhysicalDeviceProperties(handle, &device.properties);
  device.version = std::min(device.properties.apiVersion, kNewestVersion);

  uint32_t count = 0;
  MORPH_VK_CALL(vkEnumerateDeviceExtensionProperties, handle, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  MORPH_VK_CALL(vkEnumerateDeviceExtensionProperties, handle, nullptr, &count, extensions.data());
  for (const auto& extension : extensions) device.extensions.emplace(extension.extensionName);
  ReadFeatures(device);
  ReadProperties(device);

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
      absl::StrCat("there is no device of Vulkan 1.1 or later",
                   name.empty() ? "" : absl::StrCat(" with '", name, "' in its name"),
                   others.empty() ? "" : ", only ", absl::StrJoin(others, ", ")));
}

absl::Status PhysicalDevice::AddExtensionsFor(const Module& module, Extensions& needed) const {
  // It makes more results certain, and a device that has the extension has its feature.
  AddWithDependencies(*this, VK_KHR_MAINTENANCE_8_EXTENSION_NAME, needed);
  for (const auto& [extension, promoted_to] : kExtensionsOfLaterVersions) {
    if (version < promoted_to) AddWithDependencies(*this, extension, needed);
  }
  const auto enable = [&](const std::vector<Enabler>& ways) {
    const auto way =
        std::ranges::find_if(ways, [&](const Enabler& one) { return IsAvailable(*this, one); });
    if (way != ways.end()) AddWithDependencies(*this, way->extension, needed);
    return way != ways.end();
  };
  const auto lacks = [](spv::Capability capability) {
    return absl::UnimplementedError(
        absl::StrCat("the device lacks the capability ", CapabilityToString(capability)));
  };
  for (Inst inst : module.instructions()) {
    if (inst.Is(Op::OpExtInstImport)) {
      // A vendor's set has an extension of the same name. The validator lets any other through.
      const std::string set = inst.StringAt(at::OpExtInstImport::kName);
      if (set == "GLSL.std.450" || set.starts_with("NonSemantic.") || set.starts_with("SPV_"))
        continue;
      return absl::UnimplementedError("the device lacks the instruction set " + set);
    }
    if (!inst.Is(Op::OpCapability, Op::OpExtension)) break;
    if (enable(EnablersOf(inst))) continue;
    if (inst.Is(Op::OpCapability)) {
      return lacks(static_cast<spv::Capability>(inst.word(at::OpCapability::kCapability)));
    }
    return absl::UnimplementedError("the device lacks " + inst.StringAt(at::OpExtension::kName));
  }
  for (spv::Capability capability : StorageCapabilitiesOf(module)) {
    if (!enable(EnablersOf(Declaration{capability}))) return lacks(capability);
  }
  return absl::OkStatus();
}

Freedoms PhysicalDevice::freedoms() const {
  return {.poisons_negative_remainders = !extensions.contains(VK_KHR_MAINTENANCE_8_EXTENSION_NAME),
          .smallest_subgroup = std::max(smallest_subgroup, 1u),
          .largest_subgroup = std::max(largest_subgroup, 1u)};
}

spv_target_env PhysicalDevice::environment() const {
  if (version >= VK_API_VERSION_1_4) return SPV_ENV_VULKAN_1_4;
  if (version >= VK_API_VERSION_1_3) return SPV_ENV_VULKAN_1_3;
  if (version >= VK_API_VERSION_1_2) return SPV_ENV_VULKAN_1_2;
  return extensions.contains(VK_KHR_SPIRV_1_4_EXTENSION_NAME) ? SPV_ENV_VULKAN_1_1_SPIRV_1_4
                                                              : SPV_ENV_VULKAN_1_1;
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
  profile.set_newest_version(version >= VK_API_VERSION_1_3                          ? "1.6"
                             : version >= VK_API_VERSION_1_2                        ? "1.5"
                             : extensions.contains(VK_KHR_SPIRV_1_4_EXTENSION_NAME) ? "1.4"
                                                                                    : "1.3");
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
  const auto add = [&](bool is_known, auto& features) {
    if (is_known) features.pNext = std::exchange(chain, &features);
  };
  VkPhysicalDeviceVulkan14Features v14 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES};
  VkPhysicalDeviceVulkan13Features v13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  add(version >= VK_API_VERSION_1_4, v14);
  add(version >= VK_API_VERSION_1_3, v13);
  add(version >= VK_API_VERSION_1_2, v12);
  // Despite its name it came with Vulkan 1.2. Before, its features were in separate structures.
  add(version >= VK_API_VERSION_1_2, v11);
  VkPhysicalDevice16BitStorageFeatures storage = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES};
  VkPhysicalDeviceMultiviewFeatures views = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES};
  VkPhysicalDeviceVariablePointersFeatures pointers = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES};
  VkPhysicalDeviceShaderDrawParametersFeatures draw_parameters = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DRAW_PARAMETERS_FEATURES};
  add(version < VK_API_VERSION_1_2, storage);
  add(version < VK_API_VERSION_1_2, views);
  add(version < VK_API_VERSION_1_2, pointers);
  add(version < VK_API_VERSION_1_2, draw_parameters);
  VkPhysicalDeviceFeatures2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, chain};
  vkGetPhysicalDeviceFeatures2(handle, &all);
  all.features.robustBufferAccess = VK_FALSE;
  v11.protectedMemory = VK_FALSE;
  v12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  v12.vulkanMemoryModel &= v12.vulkanMemoryModelDeviceScope;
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
