#include "kernels/vulkan/runtime/commands.h"

#include <limits>
#include <tuple>

namespace opsieve::vulkan {
namespace {

// The least maxComputeWorkGroupCount of any device.
constexpr int64_t kMaxGroupsInRow = 65535;

constexpr auto kGeneral = vk::ImageLayout::eGeneral;

struct Use {
  vk::PipelineStageFlags stages;
  vk::AccessFlags access;
};

constexpr Use kTransfer = {
    vk::PipelineStageFlagBits::eTransfer,
    vk::AccessFlagBits::eTransferRead | vk::AccessFlagBits::eTransferWrite};
constexpr Use kShader = {
    vk::PipelineStageFlagBits::eComputeShader,
    vk::AccessFlagBits::eShaderRead | vk::AccessFlagBits::eShaderWrite};
constexpr Use kEither = {kTransfer.stages | kShader.stages,
                         kTransfer.access | kShader.access};
constexpr Use kHost = {vk::PipelineStageFlagBits::eHost,
                       vk::AccessFlagBits::eHostRead};

void Barrier(vk::CommandBuffer commands, Use before, Use after) {
  const vk::MemoryBarrier barrier = {.srcAccessMask = before.access,
                                     .dstAccessMask = after.access};
  commands.pipelineBarrier(before.stages, after.stages, {}, barrier, {}, {});
}

vk::BufferCopy BufferRegion(const Slot& slot) {
  return {slot.begin, slot.begin, slot.end() - slot.begin};
}

vk::BufferImageCopy ImageRegion(const Slot& slot) {
  const Extent extent = slot.layout.extent();
  return {.bufferOffset = slot.data(),
          .imageSubresource = {.aspectMask = kWholeImage.aspectMask,
                               .layerCount = 1},
          .imageExtent = {extent[0], extent[1], extent[2]}};
}

vk::Image ImageOf(const Memory& memory, const Slots& slots, int i) {
  const Layout& layout = slots[i].layout;
  return memory.texture(i, layout.storage(), layout.type()).image;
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

void Commands::Upload(Memory& memory, const Slots& slots) {
  device_.resetCommandPool(*pool_);
  commands_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
  for (vk::Image image : memory.TakeNewImages()) GiveLayout(image);
  const vk::Buffer staging = memory.staging().handle;
  for (size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    if (slot.layout.storage() == Storage::kBuffer) {
      commands_.copyBuffer(staging, memory.arena().handle, BufferRegion(slot));
    } else if (slot.layout.device_bytes() > 0) {
      commands_.copyBufferToImage(staging, ImageOf(memory, slots, i), kGeneral,
                                  ImageRegion(slot));
    }
  }
  Barrier(commands_, kTransfer, kShader);
}

void Commands::Dispatch(const Pipelines& pipelines, vk::Pipeline pipeline,
                        int64_t workgroups) {
  pipelines.Bind(commands_, pipeline);
  const int64_t rows = DivideUp(workgroups, kMaxGroupsInRow);
  commands_.dispatch(DivideUp(workgroups, rows), rows, 1);
}

void Commands::Download(const Memory& memory, const Slots& slots) {
  // The copies here also follow the upload's, whether the shader wrote or not.
  Barrier(commands_, kEither, kTransfer);
  const vk::Buffer staging = memory.staging().handle;
  for (const Slot& slot : slots) {
    if (slot.layout.storage() != Storage::kBuffer) continue;
    commands_.copyBuffer(memory.arena().handle, staging, BufferRegion(slot));
  }
  if (slots[0].layout.storage() != Storage::kBuffer) {
    commands_.copyImageToBuffer(ImageOf(memory, slots, 0), kGeneral, staging,
                                ImageRegion(slots[0]));
  }
  Barrier(commands_, kTransfer, kHost);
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

}  // namespace opsieve::vulkan
