// The entry points of every fuzz target. Only this file and the code under test
// are built with the fuzzing engine's compiler and flags.

#include <array>
#include <cstdlib>
#include <utility>

#include "opsieve/fuzz_target.h"

#ifndef OPSIEVE_FUZZ_FLAGS
#define OPSIEVE_FUZZ_FLAGS
#endif

namespace {

// libFuzzer finds these by their section.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used,
  gnu::aligned(64)]] std::array<uint8_t, 1 << 15> counters;

#ifdef __AFL_COMPILER
// AFL++ sees only the edges of compiled code, so counters get edges.
template <size_t kCounter>
[[gnu::noinline]] void Edge() {
  asm volatile("");
}

template <size_t... kCounters>
[[clang::no_sanitize("coverage")]] void ShowCounters(
    std::index_sequence<kCounters...>) {
  static void (*const edges[])() = {Edge<kCounters>...};
  for (size_t i = 0; i < counters.size(); ++i) {
    if (counters[i] != 0) edges[i % sizeof...(kCounters)]();
  }
  counters = {};
}
#endif

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  opsieve::StartFuzzTarget(*argc, *argv, {OPSIEVE_FUZZ_FLAGS}, counters.data(),
                           counters.size());
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const opsieve::FuzzResult result = opsieve::TestFuzzInput(data, size);
#ifdef __AFL_COMPILER
  ShowCounters(std::make_index_sequence<4096>());
#endif
  if (result == opsieve::FuzzResult::kFinding) std::abort();
  return result == opsieve::FuzzResult::kNotRun ? -1 : 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                               unsigned seed) {
  return opsieve::MutateFuzzInput(data, size, nullptr, 0, data, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size,
                                 const uint8_t* donor, size_t donor_size,
                                 uint8_t* out, size_t max_size, unsigned seed) {
  return opsieve::MutateFuzzInput(data, size, donor, donor_size, out, max_size,
                                  seed);
}

// LibTorch and Vulkan drivers leak by design. OSS-Fuzz's ASAN_OPTIONS would
// override a default.
int __lsan_is_turned_off() { return 1; }

// An absurd size is no bug.
const char* __asan_default_options() { return "allocator_may_return_null=1"; }

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
