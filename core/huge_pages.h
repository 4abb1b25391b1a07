// Fresh pages cost more than most kernels do, unless they are huge ones.

#ifndef OPSIEVE_CORE_HUGE_PAGES_H_
#define OPSIEVE_CORE_HUGE_PAGES_H_

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace opsieve {

// For memory that is about to be written all over.
inline void AskForHugePages(void* start, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, 0, start, bytes))
    madvise(start, bytes, MADV_HUGEPAGE);
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_HUGE_PAGES_H_
