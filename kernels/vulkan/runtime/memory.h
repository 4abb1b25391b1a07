// The buffers and textures that all calls share. They only grow, so a steady
// stream of calls allocates nothing.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_MEMORY_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_MEMORY_H_

#include <vk_mem_alloc.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <tuple>
#include <vector>

#include "kernels/vulkan/runtime/context.h"
#include "kernels/vulkan/runtime/staging.h"

namespace opsieve::vulkan {

// A VMA handle with the function that frees it.
template <typename Handle>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

struct Buffer {
  Owned<VmaAllocation> allocation;
  vk::Buffer handle;
  size_t size = 0;
  std::byte* mapped = nullptr;
};

struct Texture {
  Owned<VmaAllocation> allocation;
  vk::Image image;
  vk::UniqueImageView view;
  Extent extent = {};
};

inline constexpr vk::ImageSubresourceRange kWholeImage = {
    .aspectMask = vk::ImageAspectFlagBits::eColor,
    .levelCount = 1,
    .layerCount = 1};

class Memory {
 public:
  explicit Memory(const Context& context);

  const Limits& limits() const { return limits_; }
  int64_t allocations() const { return allocations_; }

  // Makes room for every slot, in both buffers and in its texture.
  void Reserve(const Slots& slots);

  // Host memory with the parameters and all slots.
  const Buffer& staging() const { return staging_; }
  // Device memory with the slots that are buffers.
  const Buffer& arena() const { return arena_; }
  // A slot has a texture of each kind, used or not, since shaders bind all.
  const Texture& texture(int slot, Storage storage, ElementType type) const;

  // The images made since the last time. They have no layout yet.
  std::vector<vk::Image> TakeNewImages();

  // For memory that is not coherent: after the host writes, before it reads.
  void FlushStaging() const;
  void InvalidateStaging() const;

 private:
  Buffer MakeBuffer(size_t size, vk::BufferUsageFlags usage,
                    VmaAllocationCreateFlags flags);
  Texture MakeTexture(Storage storage, ElementType type, const Extent& extent);
  void ReserveTexture(int slot, Storage storage, ElementType type,
                      const Extent& needed);

  vk::Device device_;
  Limits limits_;
  Owned<VmaAllocator> allocator_;
  Buffer staging_;
  Buffer arena_;
  std::map<std::tuple<int, Storage, ElementType>, Texture> textures_;
  std::vector<vk::Image> new_images_;
  int64_t allocations_ = 0;
};

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_MEMORY_H_
