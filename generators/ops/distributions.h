// What a sample must satisfy, whatever algorithm drew it. A right kernel fails
// one of these tests with a probability of at most 10^-16, and no operator has
// more than ten.

#ifndef OPSIEVE_GENERATORS_OPS_DISTRIBUTIONS_H_
#define OPSIEVE_GENERATORS_OPS_DISTRIBUTIONS_H_

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "core/semantics.h"

namespace opsieve {

// A random operator, whose values only `invariants` can judge. Two seeds give
// the same result with a probability of at most 2^-entropy.
Semantics Randomly(
    std::function<std::vector<Invariant>(const Case&)> invariants,
    std::function<double(const Case&)> entropy);

// The values of an argument that is a tensor, a number or absent.
std::vector<Number> ValuesOf(const Case& c, std::string_view name,
                             double fallback);

// Independent real numbers.
struct Draws {
  Formula values;
  int64_t count;
  DType dtype;  // What they were rounded to.
};

// In [low, high).
std::vector<Invariant> IsUniform(const Draws& sample, double low, double high);
std::vector<Invariant> IsUniformInteger(const Draws& sample, int64_t low,
                                        int64_t high);
// The parameters broadcast to the sample.
std::vector<Invariant> IsNormal(const Draws& sample, const Formula& mean,
                                const Formula& deviation);
std::vector<Invariant> IsBernoulli(const Draws& sample, const Formula& p);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_DISTRIBUTIONS_H_
