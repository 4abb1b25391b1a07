// The short-time Fourier transform.

#include <algorithm>

#include "generators/declarations.h"
#include "generators/gen.h"

namespace opsieve {
namespace {

const Rule kSignalRank("stft_signal_rank", "RuntimeError",
                       "expected a 1D or 2D tensor");
const Rule kShortSignal("stft_frame_longer_than_signal", "RuntimeError",
                        "expected 0 < n_fft <");
const Rule kZeroHop("zero_stft_hop", "RuntimeError", "expected hop_length > 0");
const Rule kLongWindow("stft_window_longer_than_frame", "RuntimeError",
                       "expected 0 < win_length <= n_fft");
const Rule kWindowSize("stft_window_size_differs", "RuntimeError",
                       "expected a 1D window tensor of size equal to");
const Rule kComplexOnesided("onesided_stft_of_complex", "RuntimeError",
                            "Cannot have onesided output");
const Rule kUnstatedOutput("stft_output_kind_unstated", "RuntimeError",
                           "requires the return_complex parameter");

// Frames overlap, so the result can be this many times larger than the signal.
constexpr int64_t kMostFrames = 40;

// Sets "win_length" and "window". Returns whether the window is complex.
bool WindowArgs(Gen& g, int64_t n_fft) {
  int64_t length = n_fft;
  if (g.Breaks(kLongWindow)) {
    length = g.Set("win_length", n_fft + 1);
  } else if (g.Given("win_length")) {
    length = g.IntArg("win_length", 1, n_fft, n_fft);
  }
  if (!g.Given("window", 0.7)) return false;
  const DType dtype =
      g.Flip("other kind of window", 0.2)
          ? (IsComplex(g.dtype()) ? Info(g.dtype()).part : ComplexOf(g.dtype()))
          : g.dtype();
  g.Input("window", {length + g.Breaks(kWindowSize)}, {.dtype = dtype});
  return IsComplex(dtype);
}

void OutputArgs(Gen& g, bool complex) {
  g.BoolArg("normalized");
  if (complex && g.Breaks(kComplexOnesided)) {
    g.Set("onesided", true);
  } else if (g.Given("onesided")) {
    g.Set("onesided", !complex && g.Flip("onesided"));
  }
  if (complex ? g.Given("return_complex") : !g.Breaks(kUnstatedOutput))
    g.BoolArg("return_complex", 0.8);
}

void Stft(Gen& g, bool may_center) {
  const bool center = may_center && g.BoolArg("center");
  Dims sizes = g.Shape("self", {.min_rank = 1, .max_rank = 2, .min_size = 1});
  const int64_t length = sizes.back();
  if (!center && g.Breaks(kSignalRank)) sizes.insert(sizes.begin(), {1, 1});
  g.Input("self", sizes);
  // Padding by half a frame must not reach past the signal.
  const int64_t n_fft =
      !center && g.Breaks(kShortSignal)
          ? g.Set("n_fft", length + 1)
          : g.IntArg("n_fft", 1, center ? 2 * length - 1 : length, length);
  const int64_t least_hop = 1 + length / kMostFrames;
  if (g.Breaks(kZeroHop)) {
    g.Set("hop_length", int64_t{0});
  } else if (n_fft / 4 < least_hop || g.Given("hop_length")) {
    g.IntArg("hop_length", least_hop, least_hop + n_fft, least_hop);
  }
  const bool complex = WindowArgs(g, n_fft) || IsComplex(g.dtype());
  if (may_center) {
    g.Set("pad_mode", g.OneOf("pad_mode", {"reflect", "constant", "replicate",
                                           "circular"}));
  }
  OutputArgs(g, complex);
  if (!center && g.Given("align_to_window", 0.3)) g.BoolArg("align_to_window");
}

// Frames are views, which share a gradient among samples with one address.
bool HasDistinctSamples(const Case& c) { return !MayOverlap(c.tensor("self")); }

const Family kStftFamily([] {
  Accuracy accuracy = SumOfProducts(
      2, [](const Case& c) { return c.Get<int64_t>("n_fft", 1); });
  // The spectrum of a frame's absolute values peaks at their sum.
  accuracy.magnitude = [](const ScaleInputs& in) {
    const Dims spectrum =
        in.c.Get("return_complex", true) ? Dims{-2} : Dims{-3, -1};
    return Call("amax", {Abs(OnAbsolute()), spectrum, true});
  };
  const Semantics semantics = {.accuracy = accuracy,
                               .slicings = Batched({"self"}, 2),
                               .has_true_gradient = HasDistinctSamples};
  Define("stft", kInexact - kHalves, [](Gen& g) { Stft(g, false); }, semantics);
  Define(
      "stft.center", kInexact - kHalves, [](Gen& g) { Stft(g, true); },
      semantics);
});

}  // namespace
}  // namespace opsieve
