// What a fuzzing engine's entry points call. opsieve_add_fuzz_target() writes
// those for you: see docs/reference/fuzz-targets.md.

#ifndef OPSIEVE_OPSIEVE_FUZZ_TARGET_H_
#define OPSIEVE_OPSIEVE_FUZZ_TARGET_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace opsieve {

// `flags` are those of `opsieve replay`, with paths relative to the program's
// folder. With none, the program's name says which bundled target it is.
// `counters` are what the engine steers by. Exits if there is a mistake.
void StartFuzzTarget(int argc, char** argv,
                     std::initializer_list<const char*> flags,
                     uint8_t* counters, size_t count);

enum class FuzzResult : uint8_t {
  kNoFinding,
  kFinding,  // A new one, which has been printed. The caller must abort.
  kNotRun,   // The input names another target's kernel.
};
FuzzResult TestFuzzInput(const uint8_t* data, size_t size);

// Writes an input to `out`, which may be `base`. `donor` may be empty.
size_t MutateFuzzInput(const uint8_t* base, size_t size, const uint8_t* donor,
                       size_t donor_size, uint8_t* out, size_t max_size,
                       unsigned seed);

}  // namespace opsieve

#endif  // OPSIEVE_OPSIEVE_FUZZ_TARGET_H_
