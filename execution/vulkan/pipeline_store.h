#ifndef EXECUTION_VULKAN_PIPELINE_STORE_H_
#define EXECUTION_VULKAN_PIPELINE_STORE_H_

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/pipeline.h"

namespace morph::vulkan {

// Pipelines that outlast their jobs, so that a shader is compiled once for all its inputs.
class PipelineStore {
 public:
  absl::StatusOr<Pipeline> For(Job& job, const std::vector<VkDescriptorSetLayout>& set_layouts);
  void Clear() { kept_.clear(); }

 private:
  struct Kept {
    Pipeline pipeline;
    Objects objects;
  };

  // By device, PipelineKey and the size of the push constants.
  std::map<std::tuple<VkDevice, std::string, size_t>, Kept> kept_;
};

}  // namespace morph::vulkan

#endif  // EXECUTION_VULKAN_PIPELINE_STORE_H_
