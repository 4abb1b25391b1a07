// Reductions, which may join the components or keep to each.

#include <algorithm>
#include <cmath>

#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

// Few lists would name both the batch and the ragged dim by chance.
bool FitReduction(Case& c, Choices& choices) {
  if (!FitSelf(c, choices)) return false;
  Dims dims = c.Get("dim", Dims());
  if (dims.empty() || !choices.Flip("batch and ragged", 0.3)) return true;
  const NamedDims named = DimsNamed(c);
  if (!named.ragged)
    dims.insert(dims.begin(), FirstJagged(c)->jagged->ragged_dim);
  if (!named.batch) dims.insert(dims.begin(), 0);
  c.Set("dim", dims);
  return true;
}

std::string_view BrokenReduction(const Case& c) {
  const auto [batch, ragged, normal] = DimsNamed(c);
  if (batch) return ragged ? "" : kBatchDim;
  return ragged && normal ? kRaggedDim : "";
}

std::string_view BrokenWithoutIdentity(const Case& c) {
  const NamedDims named = DimsNamed(c);
  const auto [shortest, longest] =
      std::ranges::minmax(Lengths(*FirstJagged(c)->jagged));
  if (!BrokenReduction(c).empty()) return BrokenReduction(c);
  return named.ragged && (named.batch ? longest : shortest) == 0
             ? kEmptyComponent
             : "";
}

std::string_view BrokenNorm(const Case& c) {
  const Value* ord = c.Find("ord");
  const double order = ord ? AsDouble(ToNumber(*ord).value_or(2.0)) : 2;
  return order < 0 || std::isinf(order) ? BrokenWithoutIdentity(c)
                                        : BrokenReduction(c);
}

Plan PlanReduction(const Case& c) {
  const NamedDims named = DimsNamed(c);
  if (!named.batch) return EachComponent(c);
  return named.ragged ? Joined(c) : Plan();
}

// For all and any, an empty list names no dim.
Plan PlanLogical(const Case& c) {
  const Dims* dims = c.Find<Dims>("dim");
  return dims && dims->empty() ? EachComponent(c) : PlanReduction(c);
}

const Family kReductionsFamily([] {
  DefineKind({"sum",           "sum.dim_IntList",
              "nansum",        "mean",
              "mean.dim",      "nanmean",
              "prod",          "prod.dim_int",
              "all",           "all.dim",
              "any",           "any.dim",
              "count_nonzero", "count_nonzero.dim_IntList",
              "logsumexp",     "std",
              "std.dim",       "std.correction",
              "var",           "var.dim",
              "var.correction"},
             {FitReduction, BrokenReduction, PlanReduction});
  DefineKind({"all.dims", "any.dims"},
             {FitReduction, BrokenReduction, PlanLogical});
  DefineKind(
      {"max", "max.dim", "min", "min.dim", "amax", "amin", "argmax", "argmin"},
      {FitReduction, BrokenWithoutIdentity, PlanReduction});
  DefineKind({"linalg_vector_norm"}, {FitReduction, BrokenNorm, PlanReduction});
});

}  // namespace
}  // namespace opsieve::jagged
