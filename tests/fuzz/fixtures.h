// The files that the fuzzer's inputs may name.

#ifndef OPSIEVE_TESTS_FUZZ_FIXTURES_H_
#define OPSIEVE_TESTS_FUZZ_FIXTURES_H_

#include <filesystem>

namespace opsieve {

// Holds the side file x.bin, and a shader as s.comp and s.spv.
const std::filesystem::path& FixtureFolder();

}  // namespace opsieve

#endif  // OPSIEVE_TESTS_FUZZ_FIXTURES_H_
