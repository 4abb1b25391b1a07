// Decides whether rounding can explain a result's distance from the true one.
// docs/properties.md gives the recipe and its reasons.

#ifndef OPSIEVE_PROPERTIES_ORACLE_H_
#define OPSIEVE_PROPERTIES_ORACLE_H_

#include <cstdint>
#include <vector>

#include "properties/dense.h"
#include "properties/trial.h"

namespace opsieve {

struct Miss {
  int64_t position;
  Number expected;
  double allowed;
};

// Whether the result must equal the reference's at the tested dtype.
bool IsExact(const Trial& trial, DType result);

// Whether a glance shows that `FindMisses` would find none.
bool IsPlainlyRight(Trial& trial, size_t output, const Array& got);

// The elements of `got` that are wrong as result `output` of the trial's case.
// Those that it cannot decide are left out, and make the trial inconclusive.
std::vector<Miss> FindMisses(Trial& trial, size_t output, const Dense& got);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_ORACLE_H_
