// Matrix products.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

const Rule kInnerSizes("inner_sizes_differ", "RuntimeError",
                       "shapes cannot be multiplied");
const Rule kNotMatrix("not_a_matrix", "RuntimeError", "must be a matrix");
const Rule kMixedDTypes("matrix_dtypes_differ", "RuntimeError",
                        "have the same dtype", Binds::kLibTorch);
const Rule kBiasSizes("bias_does_not_broadcast", "RuntimeError",
                      "expanded size of the tensor");

void Factors(Gen& g, std::string_view left, int64_t m, int64_t k, int64_t n) {
  Dims sizes[] = {{m, k}, {k, n}};
  if (g.Breaks(kInnerSizes)) sizes[g.Flip("right side")] = {k + 1, k + 1};
  if (g.Breaks(kNotMatrix)) {
    Dims& wrong = sizes[g.Flip("right side")];
    wrong = g.Flip("vector") ? Dims{k} : Dims{1, wrong[0], wrong[1]};
  }
  g.Input(left, sizes[0]);
  g.Input(
      "mat2", sizes[1],
      {.dtype = g.Breaks(kMixedDTypes) ? OtherDType(g, "mat2") : g.dtype()});
}

void Mm(Gen& g) {
  const int64_t m = g.Size("m");
  const int64_t k = g.Size("k");
  Factors(g, "self", m, k, g.Size("n"));
}

void Addmm(Gen& g) {
  const int64_t m = g.Size("m");
  const int64_t k = g.Size("k");
  const int64_t n = g.Size("n");
  g.Input("self", g.Breaks(kBiasSizes) ? Dims{m, n + 2}
                  : g.form() == Form::kInPlace
                      ? Dims{m, n}
                      : BroadcastFrom(g, "self", {m, n}));
  Factors(g, "mat1", m, k, n);
  g.ScalarArg("beta", g.dtype());
  g.ScalarArg("alpha", g.dtype());
}

Semantics Product(const std::string& left, int degree) {
  return {
      .accuracy = SumOfProducts(
          degree, [](const Case& c) { return c.tensor("mat2").sizes[0] + 1; }),
      .slicings = [left](const Case&) {
        std::vector<Slicing> slicings = {{{{left, -2}}, -2},
                                         {{{"mat2", -1}}, -1}};
        for (Slicing& slicing : slicings) {
          if (left != "self")
            slicing.arguments.emplace_back("self", slicing.result_dim);
        }
        return slicings;
      }};
}

const Family kFamily([] {
  Define("mm", kNumbers, Mm, Product("self", 2));
  Define("addmm", kNumbers, Addmm, Product("mat1", 3));
});

}  // namespace
}  // namespace opsieve
