// A pattern in the language of signatures, for a kernel that has a reference.

#ifndef OPSIEVE_GENERATORS_SAMPLES_AS_SIGNATURE_H_
#define OPSIEVE_GENERATORS_SAMPLES_AS_SIGNATURE_H_

#include <string>

#include "generators/samples/pattern.h"

namespace opsieve {

// Its tensors, and the integers that follow their sizes. The pattern has no
// lists, and no variable but for sizes. With `own_dtype`, the sample's is the
// only one.
std::string AsSignature(const Pattern& pattern, bool own_dtype);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SAMPLES_AS_SIGNATURE_H_
