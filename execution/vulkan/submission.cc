// Records a job's commands, and waits for them.

#include <cstdint>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "execution/vulkan/acceleration_structures.h"
#include "execution/vulkan/attachments.h"
#include "execution/vulkan/bare_pipeline.h"
#include "execution/vulkan/device_buffers.h"
#include "execution/vulkan/images.h"
#include "execution/vulkan/job.h"
#include "execution/vulkan/pipeline.h"
#include "execution/vulkan/pipeline_store.h"
#include "execution/vulkan/resources.h"

namespace morph::vulkan {
namespace {

constexpr VkAccessFlags kAnyAccess = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

// Makes everything so far visible to later commands and to the host.
void RecordBarrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                   VK_ACCESS_MEMORY_WRITE_BIT,
                                   kAnyAccess | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
}

absl::Status RecordDraw(VkCommandBuffer commands, Job& job, VkRenderPass render_pass,
                        const std::vector<DeviceResource>& resources) {
  const Draw& draw = *job.draw;
  std::vector<VkImageView> views;
  const Attachments attachments(job);
  views.reserve(attachments.resources.size());
  for (const uint32_t resource : attachments.resources) views.push_back(resources[resource].view);
  const VkFramebufferCreateInfo framebuffer = {
      .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
      .renderPass = render_pass,
      .attachmentCount = static_cast<uint32_t>(views.size()),
      .pAttachments = views.data(),
      .width = draw.width,
      .height = draw.height,
      .layers = 1};
  VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                 .renderPass = render_pass,
                                 .renderArea = {{0, 0}, {draw.width, draw.height}}};
  MORPH_VK_CREATE(job, Framebuffer, framebuffer, begin.framebuffer);
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdDraw(commands, draw.vertex_count, 1, draw.first_vertex, 0);
  vkCmdEndRenderPass(commands);
  return absl::OkStatus();
}

absl::Status RecordWork(VkCommandBuffer commands, Job& job, const Pipeline& pipeline,
                        const std::vector<VkDescriptorSet>& sets,
                        const std::vector<DeviceResource>& resources) {
  const VkPipelineBindPoint point = job.stages == VK_SHADER_STAGE_COMPUTE_BIT
                                        ? VK_PIPELINE_BIND_POINT_COMPUTE
                                        : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindPipeline(commands, point, pipeline.handle);
  if (!sets.empty()) {
    vkCmdBindDescriptorSets(commands, point, pipeline.layout, 0, sets.size(), sets.data(), 0,
                            nullptr);
  }
  if (!job.push_constants.empty()) {
    vkCmdPushConstants(commands, pipeline.layout, job.stages, 0, job.push_constants.size(),
                       job.push_constants.data());
  }
  for (uint32_t i = 0; i < job.attributes.size(); ++i) {
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, i, 1, &resources[job.attributes[i].resource].buffer, &offset);
  }
  if (job.bare != nullptr) return RecordBareDraw(commands, job, pipeline.render_pass);
  if (job.draw != nullptr) return RecordDraw(commands, job, pipeline.render_pass, resources);
  const auto [x, y, z] = std::get<Dispatch>(job.test_case.work).workgroups;
  vkCmdDispatch(commands, x, y, z);
  return absl::OkStatus();
}

absl::StatusOr<VkCommandBuffer> BeginCommands(Job& job) {
  const VkCommandPoolCreateInfo pool_info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                             .queueFamilyIndex = job.physical.queue_family};
  VkCommandPool pool = VK_NULL_HANDLE;
  MORPH_VK_CREATE(job, CommandPool, pool_info, pool);
  const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                            pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  MORPH_VK_CALL(vkAllocateCommandBuffers, job.device, &info, &commands);
  const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  MORPH_VK_CALL(vkBeginCommandBuffer, commands, &begin);
  return commands;
}

}  // namespace

absl::Status Compile(Job& job) {
  MORPH_ASSIGN_OR_RETURN(
      const std::vector<VkDescriptorSetLayout> layouts,
      job.is_only_compiled() ? CreateDeclaredLayouts(job) : CreateSetLayouts(job));
  return CreatePipeline(job, layouts).status();
}

absl::StatusOr<std::vector<Bytes>> Submit(Job& job, PipelineStore& pipelines) {
  MORPH_ASSIGN_OR_RETURN(const std::vector<DeviceResource> resources, CreateResources(job));
  MORPH_ASSIGN_OR_RETURN(const DescriptorSets sets, CreateDescriptorSets(job, resources));
  MORPH_ASSIGN_OR_RETURN(const Pipeline pipeline, pipelines.For(job, sets.layouts));
  MORPH_ASSIGN_OR_RETURN(VkCommandBuffer commands, BeginCommands(job));
  MORPH_RETURN_IF_ERROR(AddScene(commands, job, sets.sets));
  MORPH_RETURN_IF_ERROR(RecordUploads(commands, job, resources));
  RecordBarrier(commands);
  MORPH_RETURN_IF_ERROR(RecordWork(commands, job, pipeline, sets.sets, resources));
  RecordBarrier(commands);
  MORPH_RETURN_IF_ERROR(RecordDownloads(commands, job, resources));
  RecordBarrier(commands);
  MORPH_VK_CALL(vkEndCommandBuffer, commands);

  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(job.device, job.physical.queue_family, 0, &queue);
  const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
  MORPH_VK_CALL(vkQueueSubmit, queue, 1, &submit, VK_NULL_HANDLE);
  // The parent process keeps the time.
  MORPH_VK_CALL(vkQueueWaitIdle, queue);

  std::vector<Bytes> results;
  results.reserve(resources.size());
  for (size_t i = 0; i < resources.size(); ++i) {
    const Bytes& before = job.test_case.resources[i].bytes;
    const uint8_t* after = resources[i].mapped != nullptr ? resources[i].mapped : before.data();
    results.emplace_back(after, after + before.size());
    RestoreUnusedBits(job.test_case.resources[i], results.back());
  }
  RestoreAddresses(job, resources, results);
  return results;
}

}  // namespace morph::vulkan
