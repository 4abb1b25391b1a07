// Operators that reduce some or all dims.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kEmptyWithoutDim("empty_without_dim", "RuntimeError",
                            "Expected reduction dim to be specified");
const Rule kEmptyDim("empty_reduction_dim", "IndexError",
                     R"(Expected reduction dim -?\d+ to have non-zero size)");
const Rule kTooManyDims("too_many_dims", "RuntimeError",
                        "only tensors with up to 64 dims are supported",
                        Binds::kLibTorch);
const Rule kOutDType("out_dtype_differs", "RuntimeError",
                     "Expected the dtype for input and out to match");
const Rule kMeanOfIntegers("mean_of_integers", "RuntimeError",
                           "could not infer output dtype", Binds::kLibTorch);

// amax and amin, which have no identity to return for nothing.
void Extremum(Gen& g) {
  Dims sizes = g.Shape("self", {.min_size = 1});
  if (g.Breaks(kTooManyDims)) sizes = Dims(65, 1);
  const int64_t rank = std::ssize(sizes);
  const Dims dims = rank > 64 ? Dims{rank - 1} : DrawDims(g, "dim", rank);
  if (rank > 0 && g.domain().For("self").size.contains(0)) {
    const int64_t d = g.Int("empty dim", 0, rank - 1);
    const bool kept = !dims.empty() && std::ranges::count(dims, d) == 0;
    if (kept ? g.Flip("empty", 0.08)
             : g.Breaks(dims.empty() ? kEmptyWithoutDim : kEmptyDim)) {
      sizes[d] = 0;
    }
  }
  g.Input("self", sizes);
  SetDims(g, "dim", dims, rank);
  g.BoolArg("keepdim");
  if (g.form() == Form::kOut && g.Breaks(kOutDType))
    g.SetOutDType(OtherDType(g, "out"));
}

// `results` are what the dtype argument may be.
void Accumulate(Gen& g, DType dtype, DTypes results) {
  const Dims sizes = g.Shape("self");
  g.Input("self", sizes, {.dtype = dtype});
  if (g.Given("dim", 0.9)) {
    SetDims(g, "dim", DrawDims(g, "dim", std::ssize(sizes)), std::ssize(sizes));
  } else {
    g.Set("dim", None());
  }
  g.BoolArg("keepdim");
  // Casts to integers are undefined for most floats, and real ones drop a part.
  if (IsInexact(dtype))
    results = results & (IsComplex(dtype) ? kComplexes : kInexact);
  const bool cast = g.valid() && g.Given("dtype", 0.15);
  g.Set("dtype", cast ? Value(g.PickDType("dtype", results)) : None());
}

void Sum(Gen& g) { Accumulate(g, g.dtype(), kNumbers); }

void Mean(Gen& g) {
  Accumulate(g, g.Breaks(kMeanOfIntegers) ? DType::kInt64 : g.dtype(),
             kInexact);
}

const Family kFamily([] {
  const Semantics summed = {
      .accuracy =
          SumOfProducts(1, [](const Case& c) { return ReducedCount(c); }),
      .slicings = AcrossOtherDims};
  Define("sum.dim_IntList", kAllDTypes, Sum, summed);
  Define("mean.dim", kInexact, Mean, summed);
  for (const char* name : {"amax", "amin"}) {
    Define(name, kReals | kBools, Extremum, {.slicings = AcrossOtherDims});
  }
});

}  // namespace
}  // namespace opsieve
