// Reductions that have an identity: sums, means, products and counts.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

using Generator = std::function<void(Gen&)>;

const Rule kMeanOfIntegers(
    "mean_of_integers", "RuntimeError",
    "could not infer output dtype|expected input to have floating point",
    Binds::kLibTorch);

// `results` are what the dtype argument may be.
Generator Accumulate(Along along, DTypes results) {
  return [=](Gen& g) {
    const bool is_mean = (results & kIntegers).empty();
    SelfAlong(g, along,
              is_mean && g.Breaks(kMeanOfIntegers) ? DType::kInt64 : g.dtype());
    KeepdimArg(g, along);
    ResultDTypeArg(g, results);
  };
}

Generator Reduce(Along along) {
  return [=](Gen& g) {
    SelfAlong(g, along, g.dtype());
    KeepdimArg(g, along);
  };
}

Generator CountNonzero(Along along) {
  return [=](Gen& g) { SelfAlong(g, along, g.dtype()); };
}

// Unlike the others, it does not take an empty list for all dims.
void Logsumexp(Gen& g) {
  const int64_t rank = g.Input("self", g.Shape("self")).rank();
  SetDims(g, "dim", DrawDims(g, "dim", rank, 1), rank);
  g.BoolArg("keepdim");
}

Formula SumAlongDims(const Case& c, const Formula& x) {
  return Call("sum.dim_IntList", {x, ReducedList(c), c.Get("keepdim", false)});
}

std::vector<Slicing> WithoutKeepdim(Case c) {
  c.Set("keepdim", false);
  return AcrossOtherDims(c);
}

const Family kReductionsFamily([] {
  using enum Along;
  const Semantics summed = {.accuracy = SumOfProducts(1, ReducedTerms),
                            .slicings = AcrossOtherDims};
  Define("sum", kAllDTypes, Accumulate(kAll, kNumbers), {summed.accuracy});
  Define("sum.dim_IntList", kAllDTypes, Accumulate(kOptionalDims, kNumbers),
         summed);
  Define("nansum", kReals | kBools, Accumulate(kOptionalDims, kReals), summed);
  Define("mean", kInexact, Accumulate(kAll, kInexact), {summed.accuracy});
  Define("mean.dim", kInexact, Accumulate(kOptionalDims, kInexact), summed);
  Define("nanmean", kFloats, Accumulate(kOptionalDims, kFloats), summed);

  const Accuracy multiplied = ProductOfFactors(SumAlongDims);
  Define("prod", kAllDTypes, Accumulate(kAll, kNumbers), {multiplied});
  Define("prod.dim_int", kAllDTypes, Accumulate(kDim, kNumbers),
         {.accuracy = multiplied, .slicings = AcrossOtherDims});

  Define("logsumexp", kAllDTypes, Logsumexp,
         {.accuracy = Smooth(1, LogSumExpScale, ReducedTerms),
          .slicings = AcrossOtherDims});

  for (const std::string name : {"all", "any"}) {
    Define(name, kEveryDType, Reduce(kAll), {});
    Define(name + ".dim", kEveryDType, Reduce(kDim),
           {.slicings = AcrossOtherDims});
    Define(name + ".dims", kEveryDType, Reduce(kOptionalDims),
           {.slicings = AcrossOtherDims});
  }
  Define("count_nonzero", kEveryDType, CountNonzero(kOptionalDim),
         {.slicings = WithoutKeepdim});
  Define("count_nonzero.dim_IntList", kEveryDType, CountNonzero(kDims),
         {.slicings = WithoutKeepdim});
});

}  // namespace
}  // namespace opsieve
