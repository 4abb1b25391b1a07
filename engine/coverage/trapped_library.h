// One-shot breakpoints on the basic blocks of a library that has no counters.
//
// Workers run one shared copy of its code, so a block traps once in the whole
// run and a fork copies nothing. At first only the functions' entries are
// armed: the first trap in a function disassembles it and arms the rest. Other
// processes, such as triage's, keep the library as it is.

#ifndef OPSIEVE_ENGINE_COVERAGE_TRAPPED_LIBRARY_H_
#define OPSIEVE_ENGINE_COVERAGE_TRAPPED_LIBRARY_H_

#include <atomic>
#include <csignal>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/coverage/block_finder.h"
#include "engine/coverage/elf_file.h"
#include "engine/workers/shared_memory.h"

namespace opsieve {

#if defined(__x86_64__) && defined(__linux__)
inline constexpr bool kHasBreakpoints = true;
#else
inline constexpr bool kHasBreakpoints = false;
#endif

class TrappedLibrary {
 public:
  struct Hit {
    uint32_t offset;
    uint32_t job;
    double clock;  // `Now`, in seconds. 0 if the worker died as it wrote this.
  };

  // For the functions whose symbol contains `part`, of the library at `base`.
  static absl::StatusOr<std::unique_ptr<TrappedLibrary>> Create(
      const std::string& path, uintptr_t base, const char* part);

  // In a worker: runs the armed code from now on, and counts the blocks that it
  // is the first to reach in `gained`.
  void Enter(uint32_t job, std::atomic<int64_t>& gained);
  // In a handler of SIGTRAP: true if the trap was a breakpoint of an entered
  // library, and the thread can go on.
  static bool Resume(const siginfo_t& info, void* context);

  const std::string& path() const { return path_; }
  uintptr_t base() const { return base_; }
  std::span<const CodeFunction> functions() const { return functions_; }
  size_t code_bytes() const;  // Of those.
  std::span<const Hit> hits() const;
  bool WasEntered(const CodeFunction& function) const;
  // The offsets of its blocks. Disassembles it, if no worker has.
  std::vector<uint32_t> BlocksOf(const CodeFunction& function);

 private:
  struct Range {
    uint32_t begin;
    uint32_t end;
  };

  TrappedLibrary(std::string path, uintptr_t base, ElfFile file,
                 std::vector<CodeFunction> functions);

  absl::Status CopyCode();
  uint8_t* Loaded(uint32_t offset) const;
  const uint8_t* Original(uint32_t offset) const;
  const CodeFunction* FunctionAt(uint64_t offset) const;
  bool IsBlock(uint32_t offset) const;
  void Arm(uint32_t offset);
  void ArmBlocks(const CodeFunction& function);
  bool Trap(uintptr_t address);

  const std::string path_;
  const uintptr_t base_;
  const ElfFile file_;
  const Elf64_Shdr& text_;
  const std::vector<CodeFunction> functions_;
  const std::vector<Range> pages_;  // That hold the functions.
  BlockFinder finder_;

  // Each by offset.
  SharedArray<uint8_t> code_;
  SharedArray<uint8_t> block_bits_;
  SharedArray<uint8_t> entered_;  // For each function.
  SharedArray<Hit> hits_;
  SharedArray<size_t> hit_count_;

  // Of this worker.
  uint32_t job_ = 0;
  std::atomic<int64_t>* gained_ = nullptr;
  TrappedLibrary* entered_before_ = nullptr;
  std::atomic_flag finder_in_use_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_TRAPPED_LIBRARY_H_
