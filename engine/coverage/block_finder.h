// Splits a function's x86-64 code into basic blocks.

#ifndef OPSIEVE_ENGINE_COVERAGE_BLOCK_FINDER_H_
#define OPSIEVE_ENGINE_COVERAGE_BLOCK_FINDER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"

struct cs_insn;  // NOLINT(readability-identifier-naming): Capstone's.

namespace opsieve {

// It allocates only as it is made, so that a signal handler can use it.
class BlockFinder {
 public:
  explicit BlockFinder(size_t longest_function);
  BlockFinder(const BlockFinder&) = delete;
  BlockFinder& operator=(const BlockFinder&) = delete;
  ~BlockFinder();

  // Gives where each block starts, from the start of `code`, and the targets of
  // jumps that leave it. A breakpoint inside an instruction or in data would
  // change the kernel, so it gives nothing, and returns false, unless all of
  // `code` is instructions and each jump within it lands on one.
  bool Find(std::span<const uint8_t> code,
            absl::FunctionRef<void(int64_t)> on_block);

 private:
  bool Mark(std::span<const uint8_t> code);

  size_t capstone_ = 0;
  cs_insn* instruction_ = nullptr;
  std::vector<uint8_t> marks_;  // For each byte.
  std::vector<int64_t> exits_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_BLOCK_FINDER_H_
