#include "backends/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/container/btree_map.h"
#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "core/huge_pages.h"

namespace opsieve::guarded_memory {
namespace {

constexpr size_t kAlignment = 64;
constexpr size_t kBandBytes = 128;
// Only address space. Wide, so that an access with a wrong stride lands in it.
constexpr size_t kGuardPageBytes = size_t{64} << 20;
constexpr size_t kArenaBytes = size_t{512} << 20;
constexpr size_t kLargestArenaBlock = size_t{16} << 20;
// Each costs system calls, and a loop of many small steps would seem to hang.
constexpr int kMostBlocksWithGuardPages = 4096;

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

// The first byte that is not poison, or `end`.
const std::byte* FindChange(const std::byte* at, const std::byte* end,
                            uint64_t word) {
  const auto byte_at = [word](const std::byte* at) {
    return static_cast<std::byte>(word >>
                                  reinterpret_cast<uintptr_t>(at) % 2 * 8);
  };
  // Poison repeats after two bytes, so an intact band equals itself, shifted.
  if (end - at > 2 && at[0] == byte_at(at) && at[1] == byte_at(at + 1) &&
      std::memcmp(at, at + 2, end - at - 2) == 0)
    return end;
  while (at < end && *at == byte_at(at)) ++at;
  return at;
}

struct Block {
  std::byte* begin;  // Of the front band.
  std::byte* data;
  std::byte* end;  // Of the back band.
  size_t bytes;
  size_t charged;  // Against the limit.
  uint64_t word;
  bool is_live = true;
};

class Heap {
 public:
  Heap() { AskForHugePages(arena_, kArenaBytes); }

  void SetPolicy(const Policy& policy) {
    const std::lock_guard lock(mutex_);
    policy_ = policy;
    guard_pages_left_ = policy.guard_pages ? kMostBlocksWithGuardPages : 0;
  }

  void* Allocate(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const size_t charged = policy_.sparse ? 0 : bytes;
    if (charged > policy_.limit || live_bytes_ + charged > policy_.limit)
      return nullptr;
    const bool guard_page = guard_pages_left_ > 0;
    guard_pages_left_ -= guard_page;
    const size_t tail =
        RoundUp(bytes, kAlignment) + (guard_page ? 0 : kBandBytes);
    size_t length = kBandBytes + tail;
    std::byte* begin = stacked_.empty() ? arena_ : stacked_.back().end;
    const bool mapped = guard_page || length > kLargestArenaBlock ||
                        begin + length > arena_ + kArenaBytes;
    if (mapped) begin = Map(length = RoundUp(length, getpagesize()));
    if (begin == nullptr) return nullptr;
    std::byte* data = begin + length - tail;
    const Block block = {
        begin, data,    begin + length,
        bytes, charged, policy_.poison * uint64_t{0x0001'0001'0001'0001}};
    if (policy_.sparse) {
      PaintBands(block);
    } else {
      if (mapped) AskForHugePages(begin, length);
      FillWords(block.begin, block.end, block.word);
    }
    if (mapped) {
      mapped_.emplace(data, block);
    } else {
      stacked_.push_back(block);
    }
    live_bytes_ += charged;
    return data;
  }

  void Free(std::byte* data) {
    const std::lock_guard lock(mutex_);
    const auto stacked =
        std::ranges::lower_bound(stacked_, data, {}, &Block::data);
    if (stacked != stacked_.end() && stacked->data == data &&
        std::exchange(stacked->is_live, false)) {
      Release(*stacked);
      while (!stacked_.empty() && !stacked_.back().is_live) stacked_.pop_back();
      return;
    }
    const auto node = mapped_.extract(data);
    ABSL_CHECK(!node.empty()) << "a tensor's memory was freed twice";
    const Block& block = node.mapped();
    Release(block);
    munmap(block.begin - kGuardPageBytes,
           block.end - block.begin + 2 * kGuardPageBytes);
  }

  std::optional<std::string> TakeDamage() {
    const std::lock_guard lock(mutex_);
    for (const Block& block : stacked_) {
      if (block.is_live) Inspect(block);
    }
    for (const auto& [data, block] : mapped_) Inspect(block);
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
  static void PaintBands(const Block& block) {
    std::byte* data = block.data;
    FillWords(block.begin, data, block.word);
    for (std::byte* at = data + block.bytes; at < block.end; ++at) {
      *at = static_cast<std::byte>(block.word >> (at - data) % 2 * 8);
    }
  }

  void Release(const Block& block) {
    Inspect(block);
    live_bytes_ -= block.charged;
  }

  void Inspect(const Block& block) {
    const std::byte* data = block.data;
    const std::byte* before = FindChange(block.begin, data, block.word);
    const std::byte* after =
        FindChange(data + block.bytes, block.end, block.word);
    if (before == data && after == block.end) return;
    if (!damage_) {
      damage_ = absl::StrCat("wrote at byte ",
                             (before != data ? before : after) - data,
                             " of a block of ", block.bytes, " bytes");
    }
    PaintBands(block);
  }

  std::mutex mutex_;
  Policy policy_;
  int guard_pages_left_ = 0;
  // Small blocks are stacked here, which costs no system call.
  std::byte* const arena_ = Map(kArenaBytes);
  std::vector<Block> stacked_;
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
