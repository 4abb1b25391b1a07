#include "kernels/vulkan/runtime/memory.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace opsieve::vulkan {
namespace {

constexpr size_t kMinBufferBytes = size_t{1} << 18;
// The least maxMemoryAllocationSize of any device.
constexpr size_t kMaxBufferBytes = size_t{1} << 30;
// Small, since every worker process has its own.
constexpr size_t kBlockBytes = size_t{16} << 20;
// A texture keeps its old extent beside a new one up to this many texels.
constexpr int64_t kRoomyTexels = int64_t{1} << 20;

void Check(VkResult result, const char* what) {
  vk::detail::resultCheck(static_cast<vk::Result>(result), what);
}

Limits LimitsOf(vk::PhysicalDevice device) {
  const vk::PhysicalDeviceLimits limits = device.getProperties().limits;
  return {std::min<size_t>(limits.maxStorageBufferRange, kMaxBufferBytes),
          limits.maxImageDimension2D, limits.maxImageDimension3D};
}

Owned<VmaAllocator> MakeAllocator(const Context& context) {
  VmaAllocatorCreateInfo info = {};
  info.flags = VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT;
  info.physicalDevice = context.physical();
  info.device = context.device();
  info.preferredLargeHeapBlockSize = kBlockBytes;
  info.instance = context.instance();
  info.vulkanApiVersion = kApiVersion;
  VmaAllocator allocator = nullptr;
  Check(vmaCreateAllocator(&info, &allocator), "vmaCreateAllocator");
  return {allocator, vmaDestroyAllocator};
}

VmaAllocationCreateInfo AllocationInfo(VmaAllocationCreateFlags flags) {
  VmaAllocationCreateInfo info = {};
  info.flags = flags;
  info.usage = VMA_MEMORY_USAGE_AUTO;
  return info;
}

// Room for both, unless a long thin extent would make that huge.
Extent Grow(const Extent& old, const Extent& needed, uint32_t limit) {
  Extent both;
  for (size_t i = 0; i < both.size(); ++i) {
    both[i] = std::min(std::bit_ceil(std::max(old[i], needed[i])), limit);
  }
  return int64_t{both[0]} * both[1] * both[2] <= kRoomyTexels ? both : needed;
}

}  // namespace

Memory::Memory(const Context& context)
    : device_(context.device()),
      limits_(LimitsOf(context.physical())),
      allocator_(MakeAllocator(context)) {
  for (int slot = 0; slot < kMaxOperands; ++slot) {
    for (ElementType type : {ElementType::kFloat32, ElementType::kFloat16}) {
      ReserveTexture(slot, Storage::kTexture2D, type, {16, 64, 1});
      ReserveTexture(slot, Storage::kTexture3D, type, {16, 16, 16});
    }
  }
}

void Memory::Reserve(const Slots& slots) {
  using enum vk::BufferUsageFlagBits;
  const size_t needed = slots.back().end();
  const size_t size =
      std::clamp(std::bit_ceil(needed), kMinBufferBytes, limits_.bytes);
  if (staging_.size < needed) {
    staging_ = MakeBuffer(size, eUniformBuffer,
                          VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT |
                              VMA_ALLOCATION_CREATE_MAPPED_BIT);
  }
  if (arena_.size < needed) arena_ = MakeBuffer(size, eStorageBuffer, 0);
  for (size_t i = 0; i < slots.size(); ++i) {
    const Layout& layout = slots[i].layout;
    if (layout.storage() == Storage::kBuffer) continue;
    ReserveTexture(i, layout.storage(), layout.type(), layout.extent());
  }
}

const Texture& Memory::texture(int slot, Storage storage,
                               ElementType type) const {
  return textures_.at({slot, storage, type});
}

std::vector<vk::Image> Memory::TakeNewImages() {
  return std::exchange(new_images_, {});
}

void Memory::FlushStaging() const {
  Check(vmaFlushAllocation(allocator_.get(), staging_.allocation.get(), 0,
                           vk::WholeSize),
        "vmaFlushAllocation");
}

void Memory::InvalidateStaging() const {
  Check(vmaInvalidateAllocation(allocator_.get(), staging_.allocation.get(), 0,
                                vk::WholeSize),
        "vmaInvalidateAllocation");
}

Buffer Memory::MakeBuffer(size_t size, vk::BufferUsageFlags usage,
                          VmaAllocationCreateFlags flags) {
  using enum vk::BufferUsageFlagBits;
  const VkBufferCreateInfo info = vk::BufferCreateInfo{
      .size = size, .usage = usage | eTransferSrc | eTransferDst};
  const VmaAllocationCreateInfo wanted = AllocationInfo(flags);
  VkBuffer buffer = {};
  VmaAllocation allocation = {};
  VmaAllocationInfo got = {};
  Check(vmaCreateBuffer(allocator_.get(), &info, &wanted, &buffer, &allocation,
                        &got),
        "vmaCreateBuffer");
  ++allocations_;
  return {
      {allocation, std::bind_front(vmaDestroyBuffer, allocator_.get(), buffer)},
      buffer,
      size,
      static_cast<std::byte*>(got.pMappedData)};
}

// Integer formats keep every bit of a NaN, and leave rounding to the shader.
Texture Memory::MakeTexture(Storage storage, ElementType type,
                            const Extent& extent) {
  using enum vk::ImageUsageFlagBits;
  const bool flat = storage == Storage::kTexture2D;
  const vk::Format format = type == ElementType::kFloat16
                                ? vk::Format::eR16G16B16A16Uint
                                : vk::Format::eR32G32B32A32Uint;
  const VkImageCreateInfo info = vk::ImageCreateInfo{
      .imageType = flat ? vk::ImageType::e2D : vk::ImageType::e3D,
      .format = format,
      .extent = {extent[0], extent[1], extent[2]},
      .mipLevels = 1,
      .arrayLayers = 1,
      .usage = eSampled | eStorage | eTransferSrc | eTransferDst};
  const VmaAllocationCreateInfo wanted = AllocationInfo(0);
  VkImage image = {};
  VmaAllocation allocation = {};
  Check(vmaCreateImage(allocator_.get(), &info, &wanted, &image, &allocation,
                       nullptr),
        "vmaCreateImage");
  ++allocations_;
  return {
      {allocation, std::bind_front(vmaDestroyImage, allocator_.get(), image)},
      image,
      device_.createImageViewUnique(
          {.image = image,
           .viewType = flat ? vk::ImageViewType::e2D : vk::ImageViewType::e3D,
           .format = format,
           .subresourceRange = kWholeImage}),
      extent};
}

void Memory::ReserveTexture(int slot, Storage storage, ElementType type,
                            const Extent& needed) {
  Texture& texture = textures_[{slot, storage, type}];
  if (std::ranges::equal(needed, texture.extent, std::less_equal())) return;
  const Extent extent = Grow(texture.extent, needed, limits_.texture(storage));
  const Texture old =
      std::exchange(texture, MakeTexture(storage, type, extent));
  std::erase(new_images_, old.image);
  new_images_.push_back(texture.image);
}

}  // namespace opsieve::vulkan
