// The memory that a worker shares with its supervisor, which thus knows what
// the worker was doing when it died or stalled.

#ifndef OPSIEVE_ENGINE_WORKERS_SLOT_H_
#define OPSIEVE_ENGINE_WORKERS_SLOT_H_

#include <array>
#include <atomic>
#include <cstdint>

#include "core/fuzz_input.h"
#include "engine/campaign/schedule.h"
#include "engine/workers/tally.h"

namespace opsieve {

struct CrashRecord {
  std::atomic<int> signal = 0;
  bool in_guard_page = false;
  bool was_write = false;
  int depth = 0;
  std::array<void*, 40> frames = {};
};

enum class Phase : uint8_t {
  kStarting,
  kOwnWork,  // Generating, judging, or compiling a pipeline.
  kInCall,
  kFinished,  // Leaving of its own accord.
};

inline constexpr int64_t kAllOldInputs = INT64_MAX;

struct Slot {
  // The most findings of one operator that a worker counts repeats of.
  static constexpr size_t kMaxFindings = 256;

  std::atomic<Phase> phase = Phase::kStarting;
  std::atomic<uint64_t> calls = 0;            // The worker's pulse.
  std::atomic<uint64_t> emulated_blocks = 0;  // Of CUDA kernels on the host.

  // Of the latest call.
  Stage stage = Stage::kTested;
  int64_t elements = 0;
  CrashRecord crash;

  // How many of its operator's cases have been started or passed over.
  int64_t cursor = 0;
  // Where another worker takes over a list. The supervisor may lower it.
  std::atomic<int64_t> end = INT64_MAX;
  Tally tally;
  std::array<int64_t, kMaxFindings> repeats = {};

  bool has_breakpoints = false;
  // The blocks that the worker was the first to reach, and how many of them
  // came before the current input or have been put down to it.
  std::atomic<int64_t> blocks = 0;
  int64_t blocks_kept = 0;
  Gains gains;
  // How many files of its operator's corpus have been started in this run.
  int64_t old_inputs = 0;

  size_t input_size = 0;
  std::array<char, kMaxInputBytes> input;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_SLOT_H_
