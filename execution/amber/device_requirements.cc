#include "execution/amber/device_requirements.h"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "execution/vulkan/requirements.h"

namespace morph::amber {
namespace {

using Lines = std::set<std::string>;

// Amber names a feature of Vulkan 1.0 as it is, and a later one with its group. Variable pointers
// are left out: Amber's program misspells their group, and so fails every script that asks for
// them.
struct LaterFeature {
  std::string_view name;
  std::string_view group;
  std::string_view extension;
};

constexpr LaterFeature kLaterFeatures[] = {
    {"shaderFloat16", "Float16Int8Features", "VK_KHR_shader_float16_int8"},
    {"shaderInt8", "Float16Int8Features", "VK_KHR_shader_float16_int8"},
    {"storageBuffer8BitAccess", "Storage8BitFeatures", "VK_KHR_8bit_storage"},
    {"uniformAndStorageBuffer8BitAccess", "Storage8BitFeatures", "VK_KHR_8bit_storage"},
    {"storagePushConstant8", "Storage8BitFeatures", "VK_KHR_8bit_storage"},
    {"storageBuffer16BitAccess", "Storage16BitFeatures", "VK_KHR_16bit_storage"},
    {"uniformAndStorageBuffer16BitAccess", "Storage16BitFeatures", "VK_KHR_16bit_storage"},
    {"storagePushConstant16", "Storage16BitFeatures", "VK_KHR_16bit_storage"},
    {"storageInputOutput16", "Storage16BitFeatures", "VK_KHR_16bit_storage"},
    {"vulkanMemoryModel", "VulkanMemoryModelFeatures", "VK_KHR_vulkan_memory_model"},
    {"vulkanMemoryModelDeviceScope", "VulkanMemoryModelFeatures", "VK_KHR_vulkan_memory_model"},
    {"shaderZeroInitializeWorkgroupMemory", "ZeroInitializeWorkgroupMemoryFeatures",
     "VK_KHR_zero_initialize_workgroup_memory"},
};

void AddLaterFeature(std::string_view name, Lines& lines) {
  const auto* feature = std::ranges::find(kLaterFeatures, name, &LaterFeature::name);
  if (feature == std::end(kLaterFeatures)) {
    lines.insert(absl::StrCat("# The device also needs ", name, ".\n"));
    return;
  }
  lines.insert(absl::StrCat("DEVICE_EXTENSION ", feature->extension, "\n"));
  lines.insert(absl::StrCat("DEVICE_FEATURE ", feature->group, ".", name, "\n"));
}

void AddDeclaration(Inst declaration, Lines& lines) {
  const std::vector<vulkan::Enabler> enablers = vulkan::EnablersOf(declaration);
  if (enablers.empty()) return;
  const vulkan::Enabler& enabler = enablers[0];
  if (!enabler.extension.empty()) {
    lines.insert(absl::StrCat("DEVICE_EXTENSION ", enabler.extension, "\n"));
  }
  if (enabler.flag.name.empty() || enabler.flag.is_property) return;
  if (enabler.flag.structure.type != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
    return AddLaterFeature(enabler.flag.name, lines);
  }
  lines.insert(absl::StrCat("DEVICE_FEATURE ", enabler.flag.name, "\n"));
}

bool HasStorage(const ShaderInterface& interface) {
  return std::ranges::any_of(interface.bindings, [](const Binding& binding) {
    return binding.kind == Descriptor::Kind::kStorageBuffer ||
           binding.kind == Descriptor::Kind::kStorageImage ||
           binding.kind == Descriptor::Kind::kStorageTexelBuffer;
  });
}

}  // namespace

std::string DeviceRequirements(const std::vector<ShaderInterface>& interfaces) {
  Lines lines;
  for (const ShaderInterface& interface : interfaces) {
    for (Inst inst : interface.module->instructions()) {
      if (!inst.Is(Op::OpCapability, Op::OpExtension)) break;
      AddDeclaration(inst, lines);
    }
    for (Inst variable : interface.workgroup_variables) {
      if (variable.Is(Op::OpVariable) && variable.operand(at::OpVariable::kInitializer)) {
        AddLaterFeature("shaderZeroInitializeWorkgroupMemory", lines);
      }
    }
    if (interface.stage() != spv::ExecutionModel::GLCompute && HasStorage(interface)) {
      lines.insert(interface.stage() != spv::ExecutionModel::Fragment
                       ? "DEVICE_FEATURE vertexPipelineStoresAndAtomics\n"
                       : "DEVICE_FEATURE fragmentStoresAndAtomics\n");
    }
  }
  return absl::StrJoin(lines, "");
}

}  // namespace morph::amber
