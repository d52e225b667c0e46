#ifndef EXECUTION_VULKAN_PHYSICAL_DEVICE_H_
#define EXECUTION_VULKAN_PHYSICAL_DEVICE_H_

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/ir/module.h"
#include "core/semantics/freedoms.h"
#include "execution/vulkan/requirements.h"
#include "proto/profile.pb.h"
#include "spirv-tools/libspirv.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

using Extensions = std::set<std::string, std::less<>>;

// A device of Vulkan 1.1 or later, and what it supports.
struct PhysicalDevice {
  // The first whose name contains `name`, in any case. Its instance lasts as long as the process.
  static absl::StatusOr<PhysicalDevice> Find(std::string_view name);

  // Adds the device extensions that the module needs. The error is Unimplemented, and names what
  // the device lacks.
  absl::Status AddExtensionsFor(const Module& module, Extensions& needed) const;

  // With every feature of its version and of these extensions, but those that cost speed or hide
  // faults, such as robust buffer access.
  absl::StatusOr<VkDevice> CreateDevice(const Extensions& needed) const;

  // On the logical devices that CreateDevice makes.
  Freedoms freedoms() const;

  // The SPIR-V version, capabilities and extensions that it takes.
  proto::Profile profile() const;

  // Whether it has that extension, or the version that took it in.
  bool Has(std::string_view extension, uint32_t promoted_to) const {
    return version >= promoted_to || extensions.contains(extension);
  }
  spv_target_env environment() const;

  // Its version or one of its extensions must have that structure.
  template <typename Structure>
  Structure Properties(VkStructureType type) const {
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
    Structure structure = {type};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &structure};
    vkGetPhysicalDeviceProperties2(handle, &all);
    return structure;
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  uint32_t version = 0;
  // It takes both dispatches and draws, if any does.
  uint32_t queue_family = 0;
  bool can_draw = false;
  Extensions extensions;
  VkPhysicalDeviceFeatures features = {};
  bool has_scalar_block_layout = false;
  bool has_subgroup_extended_types = false;
  bool has_zero_initialized_workgroup_memory = false;
  bool has_maintenance4 = false;
  bool has_memory_model_device_scope = false;
  // Its name and version.
  std::string driver;
  VkPhysicalDeviceProperties properties = {};
  VkPhysicalDeviceSubgroupProperties subgroups = {};
  uint32_t smallest_subgroup = 0;
  uint32_t largest_subgroup = 0;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  VkPhysicalDeviceFloatControlsProperties float_controls = {};
  VkPhysicalDeviceMemoryProperties memory = {};
};

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_PHYSICAL_DEVICE_H_
