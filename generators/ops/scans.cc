// Running sums, products and extrema along one dim.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

void Scan(Gen& g) { SelfAlong(g, Along::kDim, g.dtype()); }

void CastingScan(Gen& g) {
  Scan(g);
  ResultDTypeArg(g, kNumbers);
}

Formula RunningSum(const Case&, const Formula& x) {
  return Call("cumsum", {x, Arg("dim")});
}

std::vector<Invariant> RunningIndices(const Case& c) {
  const Formula seen = RunningSum(c, Call("ones_like", {Tested(1)}));
  return {IndicesSelectValues(c),
          {"no index looks ahead", Call("lt.Tensor", {Tested(1), seen})}};
}

const Family kScansFamily([] {
  const auto define = [](const char* name, DTypes dtypes, void (*scan)(Gen&),
                         Accuracy accuracy) {
    Define(name, dtypes, scan,
           {.accuracy = std::move(accuracy), .slicings = AcrossOtherDims});
  };
  define("cumsum", kAllDTypes, CastingScan, SumOfProducts(1, ReducedTerms));
  define("cumprod", kAllDTypes, CastingScan, ProductOfFactors(RunningSum));
  define("logcumsumexp", kInexact, Scan,
         Smooth(1, LogSumExpScale, ReducedTerms));
  for (const char* name : {"cummax", "cummin"}) {
    Define(name, kOrdered, Scan,
           {.compare = AnyTiedIndex,
            .invariants = RunningIndices,
            .slicings = AcrossOtherDims});
  }
});

}  // namespace
}  // namespace opsieve
