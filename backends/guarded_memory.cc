#include "backends/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/container/btree_map.h"
#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"

namespace opsieve::guarded_memory {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kBandBytes = 128;
// Only address space. Wide, so that an access with a wrong stride lands in it.
constexpr size_t kGuardPageBytes = size_t{64} << 20;
constexpr size_t kArenaBytes = size_t{512} << 20;
constexpr size_t kLargestArenaBlock = size_t{16} << 20;

size_t RoundUp(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

// Writable memory between guard pages. Null if there is no address space left.
std::byte* Map(size_t bytes) {
  void* mapping = mmap(nullptr, bytes + 2 * kGuardPageBytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  std::byte* inside = static_cast<std::byte*>(mapping) + kGuardPageBytes;
  if (mprotect(inside, bytes, PROT_READ | PROT_WRITE) == 0) return inside;
  munmap(mapping, bytes + 2 * kGuardPageBytes);
  return nullptr;
}

// `begin` and `end` are aligned to 8 bytes.
void FillWords(std::byte* begin, std::byte* end, uint64_t word) {
  std::fill(reinterpret_cast<uint64_t*>(begin),
            reinterpret_cast<uint64_t*>(end), word);
}

// The first byte that is not poison, or `end`, which is aligned to 8 bytes.
const std::byte* FindChange(const std::byte* at, const std::byte* end,
                            uint64_t word) {
  while (at < end) {
    const size_t lane = reinterpret_cast<uintptr_t>(at) % sizeof word;
    uint64_t seen;
    std::memcpy(&seen, at - lane, sizeof seen);
    if (const uint64_t change = (seen ^ word) >> 8 * lane; change != 0) {
      return at + std::countr_zero(change) / 8;
    }
    at += sizeof word - lane;
  }
  return end;
}

struct Block {
  std::byte* begin;  // Of the front band.
  std::byte* end;    // Of the back band.
  size_t bytes;
  size_t charged;  // Against the limit.
  uint64_t word;
};

class Heap {
 public:
  void SetPolicy(const Policy& policy) {
    const std::lock_guard lock(mutex_);
    policy_ = policy;
  }

  void* Allocate(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const size_t charged = policy_.sparse ? 0 : bytes;
    if (charged > policy_.limit || live_bytes_ + charged > policy_.limit)
      return nullptr;
    const size_t tail =
        RoundUp(bytes, kAlignment) + (policy_.guard_pages ? 0 : kBandBytes);
    size_t length = kBandBytes + tail;
    std::byte* begin =
        stacked_.empty() ? arena_ : stacked_.rbegin()->second.end;
    const bool mapped = policy_.guard_pages || length > kLargestArenaBlock ||
                        begin + length > arena_ + kArenaBytes;
    if (mapped) begin = Map(length = RoundUp(length, getpagesize()));
    if (begin == nullptr) return nullptr;
    std::byte* data = begin + length - tail;
    const Block block = {begin, begin + length, bytes, charged,
                         policy_.poison * uint64_t{0x0001'0001'0001'0001}};
    if (policy_.sparse) {
      PaintBands(data, block);
    } else {
      FillWords(block.begin, block.end, block.word);
    }
    (mapped ? mapped_ : stacked_).emplace(data, block);
    live_bytes_ += charged;
    return data;
  }

  void Free(std::byte* data) {
    const std::lock_guard lock(mutex_);
    const bool mapped = data < arena_ || data >= arena_ + kArenaBytes;
    const auto node = (mapped ? mapped_ : stacked_).extract(data);
    ABSL_CHECK(!node.empty()) << "a tensor's memory was freed twice";
    const Block& block = node.mapped();
    Inspect(data, block);
    live_bytes_ -= block.charged;
    if (mapped) {
      munmap(block.begin - kGuardPageBytes,
             block.end - block.begin + 2 * kGuardPageBytes);
    }
  }

  std::optional<std::string> TakeDamage() {
    const std::lock_guard lock(mutex_);
    for (const auto& [data, block] : stacked_) Inspect(data, block);
    for (const auto& [data, block] : mapped_) Inspect(data, block);
    return std::exchange(damage_, std::nullopt);
  }

  bool IsGuardPage(const std::byte* address) const {
    const auto guards = [&](const std::byte* begin, const std::byte* end) {
      return begin - kGuardPageBytes <= address &&
             address < end + kGuardPageBytes;
    };
    return guards(arena_, arena_ + kArenaBytes) ||
           std::ranges::any_of(mapped_, [&](const auto& entry) {
             return guards(entry.second.begin, entry.second.end);
           });
  }

 private:
  static void PaintBands(std::byte* data, const Block& block) {
    FillWords(block.begin, data, block.word);
    for (std::byte* at = data + block.bytes; at < block.end; ++at) {
      *at = static_cast<std::byte>(block.word >> (at - data) % 2 * 8);
    }
  }

  void Inspect(std::byte* data, const Block& block) {
    const std::byte* before = FindChange(block.begin, data, block.word);
    const std::byte* after =
        FindChange(data + block.bytes, block.end, block.word);
    if (before == data && after == block.end) return;
    if (!damage_) {
      damage_ = absl::StrCat("wrote at byte ",
                             (before != data ? before : after) - data,
                             " of a block of ", block.bytes, " bytes");
    }
    PaintBands(data, block);
  }

  std::mutex mutex_;
  Policy policy_;
  // Small blocks are stacked here, which costs no system call.
  std::byte* const arena_ = Map(kArenaBytes);
  absl::btree_map<std::byte*, Block> stacked_;
  absl::btree_map<std::byte*, Block> mapped_;
  size_t live_bytes_ = 0;
  std::optional<std::string> damage_;
};

Heap& TheHeap() {
  static absl::NoDestructor<Heap> heap;
  return *heap;
}

}  // namespace

void SetPolicy(const Policy& policy) { TheHeap().SetPolicy(policy); }

void* Allocate(size_t bytes) { return TheHeap().Allocate(bytes); }

void Free(void* data) {
  if (data != nullptr) TheHeap().Free(static_cast<std::byte*>(data));
}

std::optional<std::string> TakeDamage() { return TheHeap().TakeDamage(); }

bool IsGuardPage(const void* address) {
  return TheHeap().IsGuardPage(static_cast<const std::byte*>(address));
}

}  // namespace opsieve::guarded_memory
