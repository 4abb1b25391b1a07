#include "kernels/vulkan/runtime/commands.h"

#include <limits>
#include <tuple>
#include <vector>

namespace opsieve::kernels::vulkan {
namespace {

// The least maxComputeWorkGroupCount of any device.
constexpr int64_t kMaxGroupsInRow = 65535;

constexpr auto kGeneral = vk::ImageLayout::eGeneral;

struct MemoryUse {
  vk::PipelineStageFlags stages;
  vk::AccessFlags access;
};

constexpr MemoryUse kTransfer = {
    vk::PipelineStageFlagBits::eTransfer,
    vk::AccessFlagBits::eTransferRead | vk::AccessFlagBits::eTransferWrite};
constexpr MemoryUse kShader = {
    vk::PipelineStageFlagBits::eComputeShader,
    vk::AccessFlagBits::eShaderRead | vk::AccessFlagBits::eShaderWrite};
constexpr MemoryUse kEither = {kTransfer.stages | kShader.stages,
                               kTransfer.access | kShader.access};
constexpr MemoryUse kHost = {vk::PipelineStageFlagBits::eHost,
                             vk::AccessFlagBits::eHostRead};

void Barrier(vk::CommandBuffer commands, MemoryUse before, MemoryUse after) {
  const vk::MemoryBarrier barrier = {.srcAccessMask = before.access,
                                     .dstAccessMask = after.access};
  commands.pipelineBarrier(before.stages, after.stages, {}, barrier, {}, {});
}

// The fault flag and the buffers, whose destinations are `to` bytes further on.
std::vector<vk::BufferCopy> BufferRegions(const Slots& slots, size_t to) {
  std::vector<vk::BufferCopy> regions = {{0, to, kFaultBytes}};
  for (const Slot& slot : slots) {
    if (!slot.is_buffer()) continue;
    regions.push_back({slot.begin, to + slot.begin, slot.end() - slot.begin});
  }
  return regions;
}

bool HasTexels(const Slot& slot) {
  return !slot.is_buffer() && slot.layout.bytes() > 0;
}

vk::BufferImageCopy ImageRegion(const Slot& slot, size_t shift) {
  const Extent extent = slot.layout.extent();
  return {.bufferOffset = shift + slot.data(),
          .imageSubresource = {.aspectMask = kWholeImage.aspectMask,
                               .layerCount = 1},
          .imageExtent = {extent[0], extent[1], extent[2]}};
}

}  // namespace

Commands::Commands(const Context& context)
    : device_(context.device()),
      queue_(device_.getQueue(context.queue_family(), 0)),
      pool_(device_.createCommandPoolUnique(
          {.queueFamilyIndex = context.queue_family()})),
      commands_(device_.allocateCommandBuffers(
          {.commandPool = *pool_, .commandBufferCount = 1})[0]),
      fence_(device_.createFenceUnique({})) {}

void Commands::Upload(Heap& heap, const Slots& slots) {
  device_.resetCommandPool(*pool_);
  commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  for (vk::Image image : heap.TakeNewImages()) GiveLayout(image);
  const vk::Buffer staging = heap.staging().handle;
  commands_.copyBuffer(staging, heap.arena().handle, BufferRegions(slots, 0));
  for (size_t i = 0; i < slots.size(); ++i) {
    if (!HasTexels(slots[i])) continue;
    commands_.copyBufferToImage(staging, heap.texture(i).image, kGeneral,
                                ImageRegion(slots[i], 0));
  }
}

void Commands::Dispatch(const Pipelines& pipelines, vk::Pipeline pipeline,
                        vk::DescriptorSet set, int64_t workgroups) {
  Barrier(commands_, kEither, kShader);
  pipelines.Bind(commands_, pipeline, set);
  const int64_t rows = DivideUp(workgroups, kMaxGroupsInRow);
  commands_.dispatch(DivideUp(workgroups, rows), rows, 1);
}

void Commands::Download(const Heap& heap, const Slots& slots) {
  // The copies here also follow the upload's, whether a shader wrote or not.
  Barrier(commands_, kEither, kTransfer);
  const vk::Buffer staging = heap.staging().handle;
  const size_t shift = heap.returned_offset();
  commands_.copyBuffer(heap.arena().handle, staging,
                       BufferRegions(slots, shift));
  for (size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].is_input || !HasTexels(slots[i])) continue;
    commands_.copyImageToBuffer(heap.texture(i).image, kGeneral, staging,
                                ImageRegion(slots[i], shift));
  }
  // Shaders write their block counters straight to the host's memory.
  Barrier(commands_, kEither, kHost);
}

void Commands::Submit() {
  commands_.end();
  device_.resetFences(*fence_);
  queue_.submit(vk::SubmitInfo().setCommandBuffers(commands_), *fence_);
  ++submits_;
  // With no time limit, the only result that does not throw is success.
  std::ignore = device_.waitForFences(*fence_, vk::True,
                                      std::numeric_limits<uint64_t>::max());
}

void Commands::GiveLayout(vk::Image image) {
  const vk::ImageMemoryBarrier barrier = {.dstAccessMask = kEither.access,
                                          .newLayout = kGeneral,
                                          .image = image,
                                          .subresourceRange = kWholeImage};
  commands_.pipelineBarrier(vk::PipelineStageFlagBits::eTopOfPipe,
                            kEither.stages, {}, {}, {}, barrier);
}

}  // namespace opsieve::kernels::vulkan
