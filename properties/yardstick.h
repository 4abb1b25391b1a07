// How the oracle measures an error, and how much of one it allows at once.

#ifndef OPSIEVE_PROPERTIES_YARDSTICK_H_
#define OPSIEVE_PROPERTIES_YARDSTICK_H_

#include <cstdint>
#include <vector>

#include "properties/dense.h"
#include "properties/trial.h"

namespace opsieve {

inline constexpr double kRoundings = 8;
// The most runs of the reference that look for what rounding can do.
inline constexpr int kMostDraws = 32;

// An element that is not yet explained.
struct Suspect {
  int64_t position;
  double allowed = 0;
  double magnitude = 0;
};

// For the results of one dtype.
class Yardstick {
 public:
  Yardstick(const Trial& trial, DType dtype);

  // What is allowed where the result, or what it is summed from, has that size.
  double Base(double size) const { return relative * size + absolute; }
  // NaN where no allowance is enough.
  double Error(const Dense& got, const Dense& truth, int64_t i) const;
  // The elements that are off by more than `Base`.
  std::vector<Suspect> Suspects(const Dense& got, const Dense& truth) const;

  const DTypeInfo& result;
  const DTypeInfo& accumulator;
  double terms = 1;  // Of the sum that makes one element.
  double relative;
  double absolute;

 private:
  double Error(double got, double truth) const;

  bool rounds_either_way_;
};

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_YARDSTICK_H_
