// Discrete Fourier transforms.

#include <algorithm>
#include <numeric>

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kNoPoints("no_fft_points", "RuntimeError",
                     "Invalid number of data points");
const Rule kUnknownNorm("unknown_fft_norm", "RuntimeError",
                        "Invalid normalization mode");
const Rule kRepeatedDim("fft_dim_repeated", "RuntimeError",
                        "FFT dims must be unique");
const Rule kLengthCount("fft_length_count_differs", "RuntimeError",
                        "dim and shape arguments must have the same length");
const Rule kComplexSignal("complex_signal_for_rfft", "TypeError",
                          "expects a real.* input tensor");
const Rule kRealSignal("real_signal_for_complex_fft", "RuntimeError",
                       "Only supports complex dtypes", Binds::kLibTorch);

constexpr DTypes kWideFloats = {DType::kFloat32, DType::kFloat64};

// What a transform takes and gives. Half a spectrum stands for a real signal.
enum class Spectrum { kComplex, kToHalf, kFromHalf };

// MKL refuses an empty batch as well as an empty signal.
Dims SignalShape(Gen& g) {
  return g.Shape("self", {.min_rank = 1, .min_size = 1});
}

// The kernels behind the front ends take dims that count from the front.
Dims KernelArgs(Gen& g, const Dims& sizes) {
  const Dims dims = g.Set("dim", DrawDims(g, "dim", std::ssize(sizes), 1));
  g.IntArg("normalization", 0, 2);
  return dims;
}

void ComplexToComplex(Gen& g) {
  const Dims sizes = SignalShape(g);
  g.Input("self", sizes,
          {.dtype = g.Breaks(kRealSignal) ? DType::kFloat32 : g.dtype()});
  KernelArgs(g, sizes);
  g.BoolArg("forward");
}

void RealToComplex(Gen& g) {
  KernelArgs(g, g.Input("self", SignalShape(g)).sizes);
  g.BoolArg("onesided");
}

void ComplexToReal(Gen& g) {
  const Dims sizes = g.Input("self", SignalShape(g)).sizes;
  const int64_t size = sizes[KernelArgs(g, sizes).back()];
  if (g.Flip("whole spectrum", 0.1)) {
    g.Set("last_dim_size", size);
  } else {
    g.IntArg("last_dim_size", std::max<int64_t>(2 * size - 2, 1), 2 * size - 1);
  }
}

// Sets "self". By default half a spectrum stands for 2 (size - 1) points.
Dims Signal(Gen& g, Spectrum spectrum) {
  const Dims sizes = g.Shape(
      "self",
      {.min_rank = 1, .min_size = spectrum == Spectrum::kFromHalf ? 2 : 1});
  const bool wrong = spectrum == Spectrum::kToHalf && g.Breaks(kComplexSignal);
  g.Input("self", sizes, {.dtype = wrong ? DType::kComplex64 : g.dtype()});
  return sizes;
}

// A length to trim or pad a dim of `size` to.
int64_t Length(Gen& g, std::string_view name, int64_t size) {
  return g.Breaks(kNoPoints) ? 0 : g.Int(name, 1, 2 * size + 1, size);
}

void NormArg(Gen& g) {
  if (g.Breaks(kUnknownNorm)) {
    g.Set("norm", "unitary");
  } else if (g.Given("norm")) {
    g.Set("norm", g.OneOf("norm", {"backward", "forward", "ortho"}));
  } else {
    g.Set("norm", None());
  }
}

void OverOneDim(Gen& g, Spectrum spectrum) {
  const Dims sizes = Signal(g, spectrum);
  const int64_t dim = DimArg(g, "dim", std::ssize(sizes));
  g.Set("n", g.Given("n") ? Value(Length(g, "n", sizes[dim])) : None());
  NormArg(g);
}

Dims LastDims(int64_t count, int64_t rank) {
  Dims dims(count);
  std::iota(dims.begin(), dims.end(), rank - count);
  return dims;
}

void OverDims(Gen& g, Spectrum spectrum) {
  const Dims sizes = Signal(g, spectrum);
  const int64_t rank = std::ssize(sizes);
  const bool named = g.Given("dim", 0.7);
  const Dims dims = named ? DrawDims(g, "dim", rank, 1)
                          : LastDims(g.Int("count", 1, rank, 1), rank);
  if (named) {
    SetDims(g, "dim", dims, rank, kRepeatedDim);
  } else {
    g.Set("dim", None());
  }
  if (g.valid() && g.Given("s")) {
    Dims lengths;
    for (const int64_t dim : dims)
      lengths.push_back(
          g.Flip("whole dim", 0.2) ? -1 : Length(g, "length", sizes[dim]));
    if (named && g.Breaks(kLengthCount)) lengths.push_back(1);
    g.Set("s", lengths);
  } else {
    g.Set("s", None());
  }
  NormArg(g);
}

// Counted from the front.
Dims TransformedDims(const Case& c) {
  const int64_t rank = c.tensor("self").rank();
  const auto* lengths = c.Find<Dims>("s");
  Dims dims =
      c.Get("dim", LastDims(lengths ? std::ssize(*lengths) : rank, rank));
  if (const auto* dim = c.Find<int64_t>("dim")) dims = {*dim};
  for (int64_t& dim : dims) dim += dim < 0 ? rank : 0;
  return dims;
}

// As if each dim were transformed in turn, by plain sums.
double Points(const Case& c) {
  int64_t points = c.Get<int64_t>("n", 0) + c.Get<int64_t>("last_dim_size", 0);
  for (const int64_t length : c.Get("s", Dims())) points += std::abs(length);
  for (const int64_t dim : TransformedDims(c))
    points += c.tensor("self").sizes[dim];
  return static_cast<double>(points);
}

Semantics Transform() {
  Accuracy accuracy = SumOfProducts(1, Points);
  // The transform of absolute values peaks at their sum, scaled as the result.
  accuracy.magnitude = [](const ScaleInputs& in) {
    return Call("amax", {Abs(OnAbsolute()), TransformedDims(in.c), true});
  };
  accuracy.combines_infinities = true;
  return {.accuracy = accuracy, .slicings = [](const Case& c) {
            const Dims dims = TransformedDims(c);
            std::vector<Slicing> slicings;
            for (int64_t d = 0; d < c.tensor("self").rank(); ++d) {
              if (!std::ranges::contains(dims, d))
                slicings.push_back({{{"self", d}}, d});
            }
            return slicings;
          }};
}

void DefineFrontEnd(const std::string& name, Spectrum spectrum) {
  const DTypes dtypes =
      (spectrum == Spectrum::kToHalf ? kReals | kBools : kAllDTypes) - kHalves;
  Define(name, dtypes, [=](Gen& g) { OverOneDim(g, spectrum); }, Transform());
  Define(
      name + "n", dtypes, [=](Gen& g) { OverDims(g, spectrum); }, Transform());
}

const Family kFftFamily([] {
  Define("_fft_c2c", kComplexes, ComplexToComplex, Transform());
  Define("_fft_r2c", kWideFloats, RealToComplex, Transform());
  Define("_fft_c2r", kComplexes, ComplexToReal, Transform());
  DefineFrontEnd("fft_fft", Spectrum::kComplex);
  DefineFrontEnd("fft_ifft", Spectrum::kComplex);
  DefineFrontEnd("fft_rfft", Spectrum::kToHalf);
  DefineFrontEnd("fft_irfft", Spectrum::kFromHalf);
});

}  // namespace
}  // namespace opsieve
