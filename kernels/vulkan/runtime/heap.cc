#include "kernels/vulkan/runtime/heap.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/vulkan/runtime/parameters.h"

namespace opsieve::kernels::vulkan {
namespace {

constexpr size_t kMinBufferBytes = size_t{1} << 18;
// Staging holds this twice, within the 1 GiB that any device can allocate.
constexpr size_t kMaxBufferBytes = size_t{480} << 20;
// Small, since every worker process has its own.
constexpr size_t kBlockBytes = size_t{16} << 20;
// A texture keeps its old extent beside a new one up to this many texels.
constexpr int64_t kRoomyTexels = int64_t{1} << 15;
constexpr int64_t kMostRoundedTexels = int64_t{1} << 18;

// In the order of ElementType. Integer formats keep every bit of a NaN, and
// leave rounding to the shader.
constexpr vk::Format kFormats[] = {
    vk::Format::eR32G32B32A32Uint, vk::Format::eR16G16B16A16Uint,
    vk::Format::eR8G8B8A8Uint, vk::Format::eR32G32B32A32Uint};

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

// Room for both, unless a long thin extent would make that huge. In powers of
// 8, since lavapipe takes 15 ms to compile a fetch for each new extent.
Extent Grow(const Extent& old, const Extent& needed, uint32_t limit) {
  const auto texels = [](const Extent& e) {
    return int64_t{e[0]} * e[1] * e[2];
  };
  Extent round;
  Extent both;
  for (size_t i = 0; i < both.size(); ++i) {
    round[i] =
        std::min(1U << 3 * DivideUp(std::bit_width(needed[i] - 1), 3), limit);
    both[i] = std::max(round[i], old[i]);
  }
  if (texels(both) <= kRoomyTexels) return both;
  return texels(round) <= kMostRoundedTexels ? round : needed;
}

}  // namespace

Heap::Heap(const Context& context)
    : device_(context.device()),
      limits_(LimitsOf(context.physical())),
      allocator_(MakeAllocator(context)),
      placeholder_2d_(MakeTexture(Storage::kTexture2D, {}, {1, 1, 1})),
      placeholder_3d_(MakeTexture(Storage::kTexture3D, {}, {1, 1, 1})) {}

void Heap::Reserve(const Slots& slots, size_t dispatches) {
  using enum vk::BufferUsageFlagBits;
  constexpr size_t kUnit = alignof(Parameters);
  slot_bytes_ = DivideUp(slots.back().end(), kUnit) * kUnit;
  const auto roomy = [](size_t bytes) {
    return std::max(bytes, std::clamp(std::bit_ceil(bytes), kMinBufferBytes,
                                      kMaxBufferBytes));
  };
  if (const size_t bytes = parameters_offset(dispatches);
      staging_.size < bytes) {
    staging_ = MakeBuffer(roomy(bytes), eUniformBuffer,
                          VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT |
                              VMA_ALLOCATION_CREATE_MAPPED_BIT);
  }
  if (dispatches == 0) return;
  if (arena_.size < slot_bytes_) {
    arena_ = MakeBuffer(roomy(slot_bytes_), eStorageBuffer, 0);
  }
  of_slots_.clear();
  int counts[3][std::size(kFormats)] = {};
  for (const Slot& slot : slots) {
    const Layout& layout = slot.layout;
    int& earlier = counts[static_cast<int>(layout.storage())]
                         [static_cast<int>(layout.type())];
    of_slots_.push_back(slot.is_buffer() ? nullptr
                        : layout.bytes() == 0
                            ? &placeholder(layout.storage())
                            : &ReserveTexture(layout, earlier++));
  }
}

size_t Heap::parameters_offset(size_t dispatch) const {
  return 2 * slot_bytes_ + dispatch * sizeof(Parameters);
}

std::vector<vk::Image> Heap::TakeNewImages() {
  return std::exchange(new_images_, {});
}

void Heap::Flush() const {
  Check(vmaFlushAllocation(allocator_.get(), staging_.allocation.get(), 0,
                           vk::WholeSize),
        "vmaFlushAllocation");
}

void Heap::Invalidate() const {
  Check(vmaInvalidateAllocation(allocator_.get(), staging_.allocation.get(), 0,
                                vk::WholeSize),
        "vmaInvalidateAllocation");
}

Buffer Heap::MakeBuffer(size_t size, vk::BufferUsageFlags usage,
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

Texture Heap::MakeTexture(Storage storage, ElementType type,
                          const Extent& extent) {
  using enum vk::ImageUsageFlagBits;
  const bool flat = storage == Storage::kTexture2D;
  const vk::Format format = kFormats[static_cast<int>(type)];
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
  new_images_.emplace_back(image);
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

const Texture& Heap::ReserveTexture(const Layout& layout, int earlier) {
  const Storage storage = layout.storage();
  Texture& texture = textures_[{storage, layout.type(), earlier}];
  if (!std::ranges::equal(layout.extent(), texture.extent, std::less_equal())) {
    const Extent extent =
        Grow(texture.extent, layout.extent(), limits_.texture(storage));
    const Texture old =
        std::exchange(texture, MakeTexture(storage, layout.type(), extent));
    std::erase(new_images_, old.image);
  }
  return texture;
}

}  // namespace opsieve::kernels::vulkan
