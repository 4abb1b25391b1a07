// Host memory that shows misuse: blocks start as poison, between guard bands.
// Thread-safe, since kernels allocate from their thread pools.

#ifndef OPSIEVE_BACKENDS_GUARDED_MEMORY_H_
#define OPSIEVE_BACKENDS_GUARDED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace opsieve::guarded_memory {

struct Policy {
  uint16_t poison = 0;
  // Each of the next few thousand blocks gets a mapping of its own, which ends
  // at an unreadable page.
  bool guard_pages = false;
  // The most that may be live at once.
  size_t limit = size_t{2} << 30;
  // Blocks are address space only, and neither poisoned nor limited.
  bool sparse = false;
};

// Applies to later allocations.
void SetPolicy(const Policy& policy);

// Aligned as LibTorch's own blocks are. Null past the limit.
void* Allocate(size_t bytes);
void Free(void* data);

// Describes the first write to a guard band, of a live block or of one freed
// since the last call, and mends the bands.
std::optional<std::string> TakeDamage();

// Whether the address is in a guard page. Safe in a signal handler.
bool IsGuardPage(const void* address);

}  // namespace opsieve::guarded_memory

#endif  // OPSIEVE_BACKENDS_GUARDED_MEMORY_H_
