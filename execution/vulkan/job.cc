#include "execution/vulkan/job.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <variant>
#include <vector>

#include "execution/block_layout.h"
#include "execution/vulkan/enums.h"

namespace morph::vulkan {

Job::Job(const PhysicalDevice& physical, const TestCase& test_case,
         const std::vector<ShaderInterface>& interfaces)
    : physical(physical),
      test_case(test_case),
      interfaces(interfaces),
      draw(std::get_if<Draw>(&test_case.work)),
      bare(std::get_if<BarePipeline>(&test_case.work)) {
  if (draw != nullptr) attributes = draw->attributes;
  if (bare != nullptr) attributes = bare->attributes;
  for (const Descriptor& descriptor : test_case.descriptors) {
    UsedDescriptor used = {descriptor};
    for (size_t i = 0; i < interfaces.size(); ++i) {
      for (const Binding& binding : interfaces[i].bindings) {
        if (binding.is_used && binding.set == used.set && binding.binding == used.binding) {
          used.stages |= VulkanStage(test_case.shaders[i].stage);
          if (used.declaration == nullptr || binding.kind != Descriptor::Kind::kSampler)
            used.declaration = &binding;
        }
      }
    }
    if (used.stages != 0) descriptors.push_back(used);
  }

  uint64_t size = 0;
  for (size_t i = 0; i < interfaces.size(); ++i) {
    stages |= VulkanStage(test_case.shaders[i].stage);
    if (!interfaces[i].uses_push_constants) continue;
    const Type block = *interfaces[i].push_constants;
    size = std::max(size, block ? BlockPart(block, 0).End() : test_case.push_constants.size());
  }
  push_constants = test_case.push_constants;
  // One word too many is enough for CheckLimits to refuse.
  size = std::min<uint64_t>(size, physical.properties.limits.maxPushConstantsSize + 4);
  push_constants.resize((size + 3) / 4 * 4);
}

ImageShape Job::ShapeOfResource(uint32_t resource) const {
  for (const UsedDescriptor& descriptor : descriptors) {
    const Type type = descriptor.declaration->type;
    if (type.Is(Op::OpTypeImage) && descriptor.resource == resource) return ShapeOf(type);
  }
  return {spv::Dim::Dim2D, false};
}

Objects::~Objects() {
  for (const std::function<void()>& destroy : std::views::reverse(destroyers_)) destroy();
}

}  // namespace morph::vulkan
