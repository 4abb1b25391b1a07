// Window functions for spectral analysis.

#include <cmath>
#include <numbers>

#include "generators/declarations.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kNegativeLength("negative_window_length", "RuntimeError",
                           "requires non-negative window_length");
const Rule kIntegerWindow("window_of_integers", "RuntimeError",
                          "expects floating point dtypes");

// `options` is how many of periodic, alpha and beta the overload takes.
void WindowFunction(Gen& g, int options) {
  const int64_t length = g.Size("window_length");
  g.Set("window_length", g.Breaks(kNegativeLength) ? -1 : length);
  if (options > 0) g.BoolArg("periodic");
  if (options > 1) g.RealArg("alpha", -2, 2, 0.5);
  if (options > 2) g.RealArg("beta", -2, 2, 0.5);
  if (g.Breaks(kIntegerWindow)) {
    g.Set("dtype", DType::kInt64);
  } else {
    DTypeArg(g);
  }
}

// A window is alpha - beta cos(phase) or the like, and the phase is rounded at
// up to a full turn, however small the result.
void DefineWindow(const std::string& name, int options) {
  const auto magnitude = [](const ScaleInputs& in) -> Formula {
    return std::abs(in.c.Get("alpha", 0.5)) +
           2 * std::numbers::pi * std::abs(in.c.Get("beta", 0.5));
  };
  Define(name, kFloats, [=](Gen& g) { WindowFunction(g, options); },
         {.accuracy = {AccuracyClass::kAccumulated, 0, magnitude}});
}

const Family kWindowsFamily([] {
  for (const std::string name : {"bartlett", "blackman", "hamming", "hann"}) {
    DefineWindow(name + "_window", 0);
    DefineWindow(name + "_window.periodic", 1);
  }
  DefineWindow("hamming_window.periodic_alpha", 2);
  DefineWindow("hamming_window.periodic_alpha_beta", 3);
});

}  // namespace
}  // namespace opsieve
