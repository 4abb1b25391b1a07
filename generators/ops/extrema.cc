// Reductions that pick one element: the largest, the median, the most common.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kTooManyDims("too_many_dims", "RuntimeError",
                        "only tensors with up to 64 dims are supported",
                        Binds::kLibTorch);
const Rule kOutDType("out_dtype_differs", "RuntimeError",
                     "Expected the dtype for input and out to match");
const Rule kAminmaxOutDType("aminmax_out_dtype_differs", "RuntimeError",
                            "Expected out tensor to have dtype .*, but got");
const Rule kEmptyAminmax("empty_aminmax_without_dim", "RuntimeError",
                         "cannot compute aminmax over an empty dimension as "
                         "the operation has no identity");
const Rule kEmptyArgmax("empty_argmax_without_dim", "IndexError",
                        "Expected reduction dim to be specified");
const Rule kKthOutOfRange("kth_out_of_range", "RuntimeError",
                          "selected number k out of range");

void Pick(Gen& g, Along along, const Rule& empty = kEmptyWithoutDim) {
  g.Input("self", g.Shape("self", {.min_size = 1}));
  MaybeEmptySelf(g, AlongArg(g, along), empty);
  KeepdimArg(g, along);
}

// amax, amin and aminmax, whose errors differ only in their wording.
void Extremum(Gen& g, Along along, const Rule& empty, const Rule& out_dtype) {
  if (g.Breaks(kTooManyDims)) {
    const int64_t last = 64;
    const int64_t dim = g.Flip("negative dim") ? -1 : last;
    g.Input("self", Dims(last + 1, 1));
    g.Set("dim", along == Along::kDims ? Value(Dims{dim}) : dim);
    return;
  }
  Pick(g, along, empty);
  if (g.form() == Form::kOut && g.Breaks(out_dtype))
    g.SetOutDType(OtherDType(g, "out"));
}

void Amax(Gen& g) { Extremum(g, Along::kDims, kEmptyWithoutDim, kOutDType); }
void Aminmax(Gen& g) {
  Extremum(g, Along::kOptionalDim, kEmptyAminmax, kAminmaxOutDType);
}
void Max(Gen& g) { Pick(g, Along::kAll); }
void PickAlongDim(Gen& g) { Pick(g, Along::kDim); }
void Argmax(Gen& g) { Pick(g, Along::kOptionalDim, kEmptyArgmax); }

// The median of nothing is NaN, which integers do not have.
void Median(Gen& g) {
  g.Input("self", g.Shape("self", {.min_size = IsFloat(g.dtype()) ? 0 : 1}));
}

void Kthvalue(Gen& g) {
  PickAlongDim(g);
  const int64_t count = g.valid() ? ReducedCount(g.made()) : 1;
  if (g.Breaks(kKthOutOfRange)) {
    g.Set("k", g.Flip("too large") ? count + 1 : 0);
  } else {
    g.IntArg("k", 1, count, 1);
  }
}

Semantics ValuesAndIndices(std::string no_gradient = "") {
  return {.compare = AnyTiedIndex,
          .invariants =
              [](const Case& c) { return std::vector{IndicesSelectValues(c)}; },
          .slicings = AcrossOtherDims,
          .no_gradient = std::move(no_gradient)};
}

Semantics IndicesAlone() {
  return {.compare = [](const Case&, size_t) { return Compare::kShape; },
          .invariants = [](const Case& c) -> std::vector<Invariant> {
            return {{"the indices select the extreme values",
                     SameValues(Selected(c, Tested()), Selected(c, Result()))}};
          }};
}

const Family kExtremaFamily([] {
  for (const std::string name : {"max", "min"}) {
    Define(name, kOrdered, Max, {});
    Define(name + ".dim", kOrdered, PickAlongDim, ValuesAndIndices());
    Define("a" + name, kOrdered, Amax, {.slicings = AcrossOtherDims});
    Define("arg" + name, kReals, Argmax, IndicesAlone());
  }
  Define("aminmax", kOrdered, Aminmax, {.slicings = AcrossOtherDims});

  const std::string ties =
      "among three ties, moving one leaves the result as it is, which hides "
      "the kink from finite differences";
  for (const std::string name : {"median", "nanmedian"}) {
    Define(name, kReals, Median, {.no_gradient = ties});
    Define(name + ".dim", kReals, PickAlongDim, ValuesAndIndices(ties));
  }
  Define("mode", kOrdered, PickAlongDim, ValuesAndIndices(ties));
  Define("kthvalue", kReals, Kthvalue, ValuesAndIndices(ties));
});

}  // namespace
}  // namespace opsieve
