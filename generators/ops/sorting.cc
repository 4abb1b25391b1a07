// Sorting, whole or of the first k elements.

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kTopkOutOfRange("topk_out_of_range", "RuntimeError",
                           "k (out of|not in) range");
const Rule kSortOfComplex("sort_of_complex", "RuntimeError",
                          "does not support complex", Binds::kLibTorch);

void Sort(Gen& g) {
  SelfAlong(g, Along::kDim,
            g.Breaks(kSortOfComplex) ? DType::kComplex64 : g.dtype());
  g.BoolArg("descending");
}

void StableSort(Gen& g) {
  Sort(g);
  g.BoolArg("stable", 0.8);
}

void Topk(Gen& g) {
  SelfAlong(g, Along::kDim, g.dtype());
  const int64_t count = ReducedCount(g.made());
  if (g.Breaks(kTopkOutOfRange)) {
    g.Set("k", g.Flip("too large") ? count + 1 : -1);
  } else {
    // Kernels have a path of their own for a few out of many.
    g.IntArg("k", 0, g.Flip("few") ? std::min<int64_t>(count, 3) : count, 1);
  }
  g.BoolArg("largest");
  g.BoolArg("sorted", 0.7);
}

Formula Ascending(const Formula& x) { return Call("sort", {x, Arg("dim")}); }

Invariant Distinct(const Formula& indices) {
  const Formula steps = Call("diff", {Call("atleast_1d", {Ascending(indices)}),
                                      int64_t{1}, Arg("dim")});
  return {"no index is repeated", Call("ne.Scalar", {steps, int64_t{0}})};
}

Compare CompareIndices(const Case& c, size_t) {
  return c.Get("stable", false) ? Compare::kValues : Compare::kShape;
}

Compare CompareSorted(const Case& c, size_t output) {
  if (output == 1) return CompareIndices(c, output);
  return c.Get("sorted", true) ? Compare::kValues : Compare::kShape;
}

std::vector<Invariant> SortInvariants(const Case& c) {
  std::vector invariants = {IndicesSelectValues(c), Distinct(Tested(1))};
  if (!c.Get("sorted", true)) {
    invariants.push_back(
        {"the values are the top ones, in some order",
         SameValues(Ascending(Tested()), Ascending(Result()))});
  }
  return invariants;
}

std::vector<Invariant> ArgsortInvariants(const Case& c) {
  return {{"the indices sort the input",
           SameValues(Selected(c, Tested()), Selected(c, Result()))},
          Distinct(Tested())};
}

const Family kSortingFamily([] {
  const Semantics sorted = {.compare = CompareSorted,
                            .invariants = SortInvariants,
                            .slicings = AcrossOtherDims};
  const Semantics order = {.compare = CompareIndices,
                           .invariants = ArgsortInvariants,
                           .slicings = AcrossOtherDims};
  Define("sort", kOrdered, Sort, sorted);
  Define("sort.stable", kOrdered, StableSort, sorted);
  Define("argsort", kOrdered, Sort, order);
  Define("argsort.stable", kOrdered, StableSort, order);
  Define("topk", kReals, Topk, sorted);
});

}  // namespace
}  // namespace opsieve
