#include "execution/vulkan/pipeline_store.h"

#include <vector>

#include "execution/stored_case.h"

namespace morph::vulkan {

absl::StatusOr<Pipeline> PipelineStore::For(Job& job,
                                            const std::vector<VkDescriptorSetLayout>& set_layouts) {
  const auto [entry, is_new] =
      kept_.try_emplace({job.device, PipelineKey(job.test_case), job.push_constants.size()});
  Kept& kept = entry->second;
  if (!is_new) return kept.pipeline;
  // What is made between these swaps belongs to the store. Set layouts need not outlast it.
  job.objects.Swap(kept.objects);
  absl::StatusOr<Pipeline> pipeline = CreatePipeline(job, set_layouts);
  job.objects.Swap(kept.objects);
  if (pipeline.ok()) {
    kept.pipeline = *pipeline;
  } else {
    kept_.erase(entry);
  }
  return pipeline;
}

}  // namespace morph::vulkan
