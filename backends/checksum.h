// Checksums of files.

#ifndef OPSIEVE_BACKENDS_CHECKSUM_H_
#define OPSIEVE_BACKENDS_CHECKSUM_H_

#include <string>

namespace opsieve {

// In hex, as libFuzzer names its files.
std::string Sha1(const std::string& bytes);

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_CHECKSUM_H_
