// The conditions under which a case is run.

#ifndef OPSIEVE_CORE_RUN_OPTIONS_H_
#define OPSIEVE_CORE_RUN_OPTIONS_H_

#include <cstdint>
#include <optional>

#include "core/case.h"

namespace opsieve {

// The 16-bit words that fill memory on which no result may depend. They differ,
// so that a copy from one guard band to another shows.
struct Poison {
  uint16_t input;
  uint16_t output;
};
// NaN in every floating-point type.
inline constexpr Poison kNanPoison = {0x7ff5, 0x7ffa};
// Finite, since max() may drop a NaN and += may keep its bits.
inline constexpr Poison kFinitePoison = {0x4a4a, 0xcb4b};

struct RunOptions {
  Poison poison = kNanPoison;
  bool check_inputs = false;   // That they and the gaps in them are unchanged.
  bool guard_pages = false;    // Slow, but reads past the end fault too.
  bool wide_default = false;   // float64 is the default dtype.
  bool maybe_extreme = false;  // Even if the case says that it is valid.
  int threads = 1;
  // Gives the gradients of the tensors that require grad, and not the results.
  // The output gradients are `Cotangent`s. One more array, of bools, says which
  // results took one.
  bool backward = false;
};

// If not, a back end gives the call little memory.
inline bool IsSurelyValid(const Case& call, const RunOptions& options) {
  return call.expect.kind == Expect::kResult && !options.maybe_extreme;
}

// A call as a kernel received it.
struct Run {
  Case call;
  RunOptions options;
  // The case that the call is for, if that is not the one being judged.
  std::optional<Case> twin;
};

}  // namespace opsieve

#endif  // OPSIEVE_CORE_RUN_OPTIONS_H_
