// Which of an operator's samples to learn from.

#ifndef OPSIEVE_ENGINE_SAMPLES_CHOOSE_H_
#define OPSIEVE_ENGINE_SAMPLES_CHOOSE_H_

#include <vector>

#include "engine/samples/lesson.h"

namespace opsieve::samples {

// A few that the operator takes and that differ in more than their sizes. If
// those are too few, then the same calls at other ranks too.
std::vector<Case> Choose(const Course& course, std::vector<Case> samples);

Pool PoolOf(const Schema& schema, const std::vector<Case>& samples);

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_CHOOSE_H_
