// A result's values, gathered for comparison.

#ifndef OPSIEVE_PROPERTIES_DENSE_H_
#define OPSIEVE_PROPERTIES_DENSE_H_

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/backend.h"

namespace opsieve {

inline bool IsFinite(Complex z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

inline double Modulus(Complex z) {
  return z.imag() == 0 ? std::abs(z.real()) : std::abs(z);
}

// Row-major. Integers and bools are in `integers`, and others in `parts`, two
// for each complex element.
struct Dense {
  explicit Dense(const Array& array);

  int64_t numel() const { return Product(sizes); }
  Complex Inexact(int64_t i) const {
    if (IsComplex(dtype)) return {parts[2 * i], parts[2 * i + 1]};
    return IsInexact(dtype) ? parts[i] : static_cast<double>(integers[i]);
  }
  // The modulus, or 0 if the element is not finite.
  double FiniteSize(int64_t i) const {
    return IsFinite(Inexact(i)) ? Modulus(Inexact(i)) : 0;
  }
  Number At(int64_t i) const;
  // Overwrites the entry at `index` of `dim` with `entry`, whose size there
  // is 1.
  void Splice(const Dense& entry, int64_t dim, int64_t index);

  DType dtype;
  Dims sizes;
  std::vector<double> parts;
  std::vector<int64_t> integers;
};

// Null unless the call returned such a result, with these sizes.
std::optional<Dense> ResultOf(const Outcome& outcome, size_t output,
                              const Dims& sizes);

// The positions at which the values differ. NaN equals NaN, and 0 equals -0.
// The two have the same sizes and the same kind of dtype.
std::vector<int64_t> Differences(const Dense& a, const Dense& b);

// Most results are right, and these show it without gathering them. `truth` is
// in float64, and each part is held to the bounds by itself.
bool AreEqual(const Array& a, const Array& b);
bool AreClose(const Array& got, const Array& truth, double relative,
              double absolute);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_DENSE_H_
