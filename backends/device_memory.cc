#include "backends/device_memory.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"

namespace opsieve {
namespace {

// A multiple of any alignment, and as wide as a block of threads can write.
constexpr size_t kBandBytes = 4096;
constexpr size_t kPoisonBytes = size_t{1} << 20;
// A transfer costs about as much as this many bytes do.
constexpr size_t kBytesPerTransfer = size_t{64} << 10;
constexpr size_t kLargestSpare = size_t{1} << 20;
constexpr size_t kMostSpares = 256;
constexpr size_t kMostFreedBytes = size_t{256} << 20;

DeviceMemory* the_memory = nullptr;

at::Tensor HostBytes(const void* data, size_t bytes) {
  return at::from_blob(const_cast<void*>(data), {static_cast<int64_t>(bytes)},
                       at::kByte);
}

at::Tensor EmptyIn(const c10::Storage& storage, c10::ScalarType dtype) {
  // By the device's own kernel, which may have its own kind of tensor.
  at::Tensor tensor =
      at::empty({0}, at::TensorOptions(dtype).device(storage.device()));
  tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(storage);
  return tensor;
}

}  // namespace

DeviceMemory::DeviceMemory(RawAllocator raw)
    : raw_(std::move(raw)), device_(raw_(1).device()) {
  the_memory = this;
}

c10::DataPtr DeviceMemory::allocate(size_t bytes) {
  if (bytes == 0) return {nullptr, device_};
  const std::lock_guard lock(mutex_);
  const size_t charged = policy_.sparse || copying_ ? 0 : bytes;
  TORCH_CHECK_WITH(
      OutOfMemoryError,
      charged <= policy_.limit && live_bytes_ + charged <= policy_.limit,
      "past the memory limit");
  if (freed_bytes_ > kMostFreedBytes && !copying_) ReleaseFreed();
  const size_t length = bytes + 2 * kBandBytes;
  const size_t capacity =
      length > kLargestSpare ? length : std::bit_ceil(length);
  Block block = {Reserve(capacity), capacity,       bytes,
                 charged,           policy_.poison, !copying_};
  if (block.watched && policy_.sparse) {
    Paint(block, 0, kBandBytes);
    Paint(block, length - kBandBytes, length);
  } else if (block.watched) {
    Paint(block, 0, length);
  }
  void* data = block.begin() + kBandBytes;
  live_.emplace(data, std::move(block));
  live_bytes_ += charged;
  return {data, data, &Free, device_};
}

void DeviceMemory::copy_data(void* to, const void* from, size_t bytes) const {
  Bytes(to, bytes).copy_(Bytes(from, bytes));
}

// It must not throw, so it leaves the device alone.
void DeviceMemory::Free(void* data) {
  if (data == nullptr) return;
  DeviceMemory& self = *the_memory;
  const std::lock_guard lock(self.mutex_);
  auto node = self.live_.extract(data);
  ABSL_CHECK(!node.empty()) << "a tensor's memory was freed twice";
  self.live_bytes_ -= node.mapped().charged;
  self.freed_bytes_ += node.mapped().capacity;
  self.freed_.push_back(std::move(node.mapped()));
}

void DeviceMemory::SetPolicy(const guarded_memory::Policy& policy) {
  const std::lock_guard lock(mutex_);
  policy_ = policy;
}

std::optional<std::string> DeviceMemory::TakeDamage() {
  const std::lock_guard lock(mutex_);
  for (auto& [data, block] : live_) {
    Inspect(block);
    live_bytes_ -= std::exchange(block.charged, 0);
  }
  ReleaseFreed();
  return std::exchange(damage_, std::nullopt);
}

bool DeviceMemory::Owns(const void* data) {
  const std::lock_guard lock(mutex_);
  return live_.contains(data);
}

void DeviceMemory::Write(void* device, const void* host, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const absl::Cleanup done = [this, was = std::exchange(copying_, true)] {
    copying_ = was;
  };
  if (bytes > 0) Bytes(device, bytes).copy_(HostBytes(host, bytes));
}

void DeviceMemory::Read(void* host, const void* device, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const absl::Cleanup done = [this, was = std::exchange(copying_, true)] {
    copying_ = was;
  };
  if (bytes > 0) HostBytes(host, bytes).copy_(Bytes(device, bytes));
}

c10::DataPtr DeviceMemory::Reserve(size_t capacity) {
  auto spare = spare_.extract(capacity);
  return spare.empty() ? raw_(capacity) : std::move(spare.mapped());
}

void DeviceMemory::Release(Block block) {
  Inspect(block);
  if (block.capacity <= kLargestSpare && spare_.size() < kMostSpares)
    spare_.emplace(block.capacity, std::move(block.memory));
}

void DeviceMemory::ReleaseFreed() {
  freed_bytes_ = 0;
  for (Block& block : std::exchange(freed_, {})) Release(std::move(block));
}

void DeviceMemory::Paint(const Block& block, size_t from, size_t to) {
  for (; from < to; from += kPoisonBytes) {
    Write(block.begin() + from, Poison(block.word) + from % 2,
          std::min(to - from, kPoisonBytes));
  }
}

void DeviceMemory::Inspect(Block& block) {
  if (!std::exchange(block.watched, false) || damage_) return;
  const size_t back = kBandBytes + block.bytes;
  const bool at_once = block.bytes < kBytesPerTransfer;
  std::vector<std::byte> seen((at_once ? back : kBandBytes) + kBandBytes);
  std::byte* seen_back = seen.data() + seen.size() - kBandBytes;
  Read(seen.data(), block.begin(), at_once ? seen.size() : kBandBytes);
  if (!at_once) Read(seen_back, block.begin() + back, kBandBytes);
  for (const auto& [band, start] :
       {std::pair(seen.data(), size_t{0}), std::pair(seen_back, back)}) {
    const std::byte* poison = Poison(block.word) + start % 2;
    if (std::memcmp(band, poison, kBandBytes) == 0) continue;
    const ptrdiff_t at =
        std::mismatch(band, band + kBandBytes, poison).first - band;
    damage_ = absl::StrCat("wrote at byte ",
                           static_cast<ptrdiff_t>(start - kBandBytes) + at,
                           " of a block of ", block.bytes, " bytes");
    return;
  }
}

const std::byte* DeviceMemory::Poison(uint16_t word) {
  const auto entry = poisons_.try_emplace(word, kPoisonBytes / 2 + 1, word);
  return reinterpret_cast<const std::byte*>(entry.first->second.data());
}

at::Tensor DeviceMemory::Bytes(const void* data, size_t bytes) const {
  const auto size = static_cast<int64_t>(bytes);
  at::Tensor tensor = EmptyIn(
      c10::make_storage_impl({}, size, {const_cast<void*>(data), device_},
                             the_memory, /*resizable=*/false, device_),
      at::kByte);
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous({size});
  return tensor;
}

at::Tensor InStorage(const at::Tensor& like, const c10::Storage& storage) {
  at::Tensor tensor = EmptyIn(storage, like.scalar_type());
  c10::TensorImpl* impl = tensor.unsafeGetTensorImpl();
  impl->set_sizes_and_strides(like.sizes(), like.strides(),
                              like.storage_offset());
  impl->_set_conj(like.is_conj());
  impl->_set_neg(like.is_neg());
  return tensor;
}

}  // namespace opsieve
