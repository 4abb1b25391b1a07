// How far rounding may move the result of a kernel that declares no accuracy
// class, as learnt from its reference. See docs/reference/signatures.md.

#ifndef OPSIEVE_PROPERTIES_ESTIMATE_H_
#define OPSIEVE_PROPERTIES_ESTIMATE_H_

#include "backends/reference_steps.h"
#include "properties/trial.h"

namespace opsieve {

class Estimate {
 public:
  // `results` is the number of elements in the result that is being judged.
  Estimate(Trial& trial, int64_t results);

  // The reference in float64, with errors at every step.
  Outcome Jittered(int draw, double scale = 1);

  // Whether a right kernel may overflow or underflow on the way.
  bool out_of_range() const { return out_of_range_; }
  // Whether float64 has room for errors far smaller than the kernel's.
  bool can_scale_down() const { return jitter_.sum_roundoff > 0x1p-30; }
  bool meets_non_finite() const { return steps_.non_finite; }

 private:
  Trial& trial_;
  const Case exact_;
  Steps steps_;
  Jitter jitter_;
  bool out_of_range_ = false;
};

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_ESTIMATE_H_
