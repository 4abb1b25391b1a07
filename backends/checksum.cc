#include "backends/checksum.h"

#include <c10/util/hash.h>

namespace opsieve {

std::string Sha1(const std::string& bytes) { return c10::sha1(bytes).str(); }

}  // namespace opsieve
