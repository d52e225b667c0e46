// What Vulkan asks of a device before a module may declare a capability or an extension. The
// tables are generated from Vulkan's registry.

#ifndef EXECUTION_VULKAN_REQUIREMENTS_H_
#define EXECUTION_VULKAN_REQUIREMENTS_H_

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "core/ir/module.h"
#include "vulkan/vulkan_core.h"

namespace morph::vulkan {

// A capability, or else a SPIR-V extension.
struct Declaration {
  spv::Capability capability;
  std::string_view extension;

  bool operator==(const Declaration&) const = default;
};

struct Structure {
  VkStructureType type;
  // 0 if there is none.
  uint32_t size;
};

// Bits of a feature or a property, which must all be set.
struct DeviceFlag {
  std::string_view name;
  Structure structure;
  uint32_t offset;
  uint32_t mask;
  bool is_property;
};

// One way to allow a declaration: a version or an extension, and perhaps a flag too.
struct Enabler {
  Declaration declaration;
  uint32_t version;
  std::string_view extension;
  DeviceFlag flag;
};

// Something to enable with a device extension: another extension, or a structure of features.
struct ExtensionNeed {
  std::string_view extension;
  // The version that took the extension in, or 0.
  uint32_t promoted_to;
  std::string_view other_extension;
  Structure features;
};

absl::Span<const Enabler> Enablers();
absl::Span<const ExtensionNeed> ExtensionNeeds();

// The ways to allow an OpCapability or an OpExtension. There are none if Vulkan does not know it.
std::vector<Enabler> EnablersOf(Inst declaration);
std::vector<Enabler> EnablersOf(const Declaration& wanted);

// Those for 8-bit and 16-bit values in the module's interfaces. A module that declares Int8, say,
// is valid without them, but the device must still have their features.
std::set<spv::Capability> StorageCapabilitiesOf(const Module& module);

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_REQUIREMENTS_H_
