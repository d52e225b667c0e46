#include "execution/amber/subgroup_writer.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "execution/amber/keywords.h"

namespace morph::amber {

std::string SubgroupBlock(const SubgroupControl& control, std::string_view shader_name) {
  using Required = SubgroupControl::Required;
  if (control == SubgroupControl()) return "";
  std::string block = absl::StrCat("  SUBGROUP ", shader_name, "\n");
  if (control.is_full) block += "    FULLY_POPULATED on\n";
  if (control.has_varying_size) block += "    VARYING_SIZE on\n";
  if (control.required == Required::kNumber) {
    absl::StrAppend(&block, "    REQUIRED_SIZE ", control.size, "\n");
  } else if (control.required != Required::kNone) {
    absl::StrAppend(&block, "    REQUIRED_SIZE ", KeywordFor(control.required, kSizeLimits), "\n");
  }
  return block + "  END\n";
}

std::string SubgroupRequirements(const std::vector<Shader>& shaders) {
  if (std::ranges::count(shaders, SubgroupControl(), &Shader::subgroups) == std::ssize(shaders)) {
    return "";
  }
  return "DEVICE_EXTENSION VK_EXT_subgroup_size_control\n"
         "DEVICE_FEATURE SubgroupSizeControl.computeFullSubgroups\n"
         "DEVICE_FEATURE SubgroupSizeControl.subgroupSizeControl\n";
}

}  // namespace morph::amber
