// Zeroed memory that a process shares with the children that it forks.

#ifndef OPSIEVE_ENGINE_WORKERS_SHARED_MEMORY_H_
#define OPSIEVE_ENGINE_WORKERS_SHARED_MEMORY_H_

#include <sys/mman.h>

#include <cstdint>
#include <memory>
#include <span>

#include "absl/log/absl_check.h"

namespace opsieve {

// A page takes memory only once it is touched.
template <typename T>
class SharedArray : public std::span<T> {
 public:
  explicit SharedArray(size_t count)
      : std::span<T>(Map(count * sizeof(T)), count),
        owner_(this->data(),
               [count](T* start) { munmap(start, count * sizeof(T)); }) {}

 private:
  static T* Map(size_t bytes) {
    // Terabytes from any tensor, out of the reach of a kernel's stray writes.
    static uintptr_t place = uintptr_t{1} << 45;
    place = uintptr_t{1} << 45 | (place + (uintptr_t{1} << 32)) % (1ull << 44);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    void* hint = reinterpret_cast<void*>(place);
    void* start = mmap(hint, bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ABSL_PCHECK(start != MAP_FAILED);
    return static_cast<T*>(start);
  }

  std::shared_ptr<T> owner_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_SHARED_MEMORY_H_
