// From the samples of one operator to all that its generator needs.

#ifndef OPSIEVE_ENGINE_SAMPLES_LEARN_H_
#define OPSIEVE_ENGINE_SAMPLES_LEARN_H_

#include <vector>

#include "absl/time/time.h"
#include "backends/schema.h"
#include "generators/samples/pattern.h"

namespace opsieve::samples {

struct Learnt {
  Nature nature;
  Patterns patterns;
};

// The same samples and kernel give the same result. `samples` have every
// argument of the schema, in order. A call may take `patience`.
absl::StatusOr<Learnt> Learn(const Schema& schema,
                             const std::vector<Case>& samples,
                             absl::Duration patience);

// Only how far the sizes and values of one sample may change, where `schema` is
// that of a kernel's reference.
absl::StatusOr<Pattern> LearnSizes(const Schema& schema, const Case& sample,
                                   absl::Duration patience);

Json ToJson(const Patterns& patterns);
Patterns ReadPatterns(const JsonNode& node);

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_LEARN_H_
