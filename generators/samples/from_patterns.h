// A generator for an operator that has only samples.

#ifndef OPSIEVE_GENERATORS_SAMPLES_FROM_PATTERNS_H_
#define OPSIEVE_GENERATORS_SAMPLES_FROM_PATTERNS_H_

#include <functional>
#include <string>

#include "generators/operator.h"
#include "generators/samples/pattern.h"

namespace opsieve {

// `patterns` is first called when a case is drawn or judged.
Operator OperatorFrom(const std::string& name, const Nature& nature,
                      const std::function<const Patterns&()>& patterns);

// As that generator draws it.
Point DrawPoint(const Pattern& pattern, Gen& g);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SAMPLES_FROM_PATTERNS_H_
