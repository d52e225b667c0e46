#include "execution/vulkan/requirements.h"

#include <string>
#include <vector>

namespace morph::vulkan {

std::vector<Enabler> EnablersOf(Inst declaration) {
  const bool is_capability = declaration.Is(Op::OpCapability);
  const std::string extension = is_capability ? "" : declaration.StringAt(at::OpExtension::kName);
  const Declaration wanted = {
      is_capability ? static_cast<spv::Capability>(declaration.word(at::OpCapability::kCapability))
                    : spv::Capability::Max,
      extension};
  std::vector<Enabler> enablers;
  for (const Enabler& enabler : Enablers()) {
    if (enabler.declaration == wanted) enablers.push_back(enabler);
  }
  return enablers;
}

}  // namespace morph::vulkan
