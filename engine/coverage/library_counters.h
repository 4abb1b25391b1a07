// The block counters of loaded libraries that were built with clang's
// -fsanitize-coverage=inline-8bit-counters,pc-table. libFuzzer steers by them
// without our help, and clears them before each case.

#ifndef OPSIEVE_ENGINE_COVERAGE_LIBRARY_COUNTERS_H_
#define OPSIEVE_ENGINE_COVERAGE_LIBRARY_COUNTERS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/coverage.h"

namespace opsieve {

struct CountedLibrary {
  struct Entry {
    uintptr_t address;
    uintptr_t flags;
  };

  std::string path;
  uintptr_t base = 0;
  std::span<uint8_t> counters;
  std::span<const Entry> table;
};

std::vector<CountedLibrary> FindCountedLibraries();

// Where the blocks at these addresses of a library are. Null for code from the
// headers of the compiler, the system and LibTorch, and for what the compiler
// made up.
std::vector<std::optional<SourceBlock>> Locate(
    const std::string& path, uintptr_t base,
    const std::vector<uintptr_t>& addresses);

// A function's name without its types.
std::string ShortName(const std::string& demangled);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_LIBRARY_COUNTERS_H_
