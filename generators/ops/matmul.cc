// Matrix products.

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {
namespace {

// Each rank of the factors has its own wording.
const Rule kInnerSizes(
    "inner_sizes_differ", "RuntimeError",
    "shapes cannot be multiplied|size mismatch|inconsistent tensor size|"
    "first two dimensions of batch2|Incompatible matrix sizes|expect B.size");
const Rule kBatchSizes("matrix_batches_differ", "RuntimeError",
                       "first two dimensions of batch2|same number of batches");
const Rule kFactorRank(
    "factor_has_wrong_rank", "RuntimeError",
    "must be a matrix|must be a 3D tensor|vector expected|1D tensors expected");
const Rule kScalarFactor("factor_is_0d", "RuntimeError",
                         "need to be at least 1D");
// A complex scalar may meet the real factor before the check does.
const Rule kMixedDTypes(
    "matrix_dtypes_differ", "RuntimeError",
    "same dtype|expected scalar type|dtypes must be the same|"
    "cannot be converted to type",
    Binds::kLibTorch);
const Rule kBiasSizes("bias_does_not_broadcast", "RuntimeError",
                      "expanded size of the tensor|size mismatch");
const Rule kScalesSize("scales_differ_from_rows", "RuntimeError",
                       "expect scales to be 1d tensor with size");
const Rule kWeightsNotInt8("packed_weights_not_int8", "RuntimeError",
                           "expect B to be int8", Binds::kLibTorch);

// The size that the right factor shares with the left.
int64_t Inner(Gen& g, int64_t k) { return g.Breaks(kInnerSizes) ? k + 1 : k; }

void Factors(Gen& g, std::string_view left_name, Dims left,
             std::string_view right_name, Dims right) {
  // baddbmm sizes its addend by the factors before it checks their ranks.
  if (left_name != "batch1" && g.Breaks(kFactorRank)) {
    Dims& wrong = g.Flip("right side") ? right : left;
    wrong.insert(wrong.begin(), 1);
    if (g.Flip("lower rank")) wrong.erase(wrong.begin(), wrong.begin() + 2);
  }
  g.Input(left_name, left);
  const bool mixed =
      Product(left) * Product(right) > 0 && g.Breaks(kMixedDTypes);
  g.Input(right_name, right,
          {.dtype = mixed ? OtherDType(g, right_name) : g.dtype()});
}

// The "self" that a product of these sizes is added to.
void Addend(Gen& g, Dims sizes) {
  if (g.Breaks(kBiasSizes)) {
    sizes.back() += 2;
  } else if (g.form() != Form::kInPlace) {
    sizes = BroadcastFrom(g, "self", sizes);
  }
  g.Input("self", sizes);
}

void BetaAndAlpha(Gen& g) {
  g.ScalarArg("beta", g.dtype());
  g.ScalarArg("alpha", g.dtype());
}

// An m by k matrix times a k by n one.
struct Sizes {
  explicit Sizes(Gen& g) : m(g.Size("m")), k(g.Size("k")), n(g.Size("n")) {}
  int64_t m, k, n;
};

void Mm(Gen& g) {
  const auto [m, k, n] = Sizes(g);
  Factors(g, "self", {m, k}, "mat2", {Inner(g, k), n});
}

void Addmm(Gen& g) {
  const auto [m, k, n] = Sizes(g);
  Addend(g, {m, n});
  Factors(g, "mat1", {m, k}, "mat2", {Inner(g, k), n});
  BetaAndAlpha(g);
}

void Batches(Gen& g, std::string_view left, std::string_view right, int64_t b,
             Sizes s) {
  Factors(g, left, {b, s.m, s.k}, right,
          {g.Breaks(kBatchSizes) ? b + 1 : b, Inner(g, s.k), s.n});
}

void Bmm(Gen& g) {
  const Sizes s(g);
  Batches(g, "self", "mat2", g.Size("batch"), s);
}

void Baddbmm(Gen& g) {
  const Sizes s(g);
  const int64_t b = g.Size("batch");
  Addend(g, {b, s.m, s.n});
  Batches(g, "batch1", "batch2", b, s);
  BetaAndAlpha(g);
}

void Mv(Gen& g) {
  const int64_t m = g.Size("m");
  const int64_t k = g.Size("k");
  Factors(g, "self", {m, k}, "vec", {Inner(g, k)});
}

void Addmv(Gen& g) {
  const int64_t m = g.Size("m");
  const int64_t k = g.Size("k");
  Addend(g, {m});
  Factors(g, "mat", {m, k}, "vec", {Inner(g, k)});
  BetaAndAlpha(g);
}

std::function<void(Gen&)> VectorProduct(const char* right) {
  return [right](Gen& g) {
    const int64_t k = g.Size("k");
    Factors(g, "self", {k}, right, {Inner(g, k)});
  };
}

// Either side is a vector, or matrices whose batch dims broadcast.
void Matmul(Gen& g) {
  const auto [m, k, n] = Sizes(g);
  const Dims batch = g.Shape("batch", {.max_rank = 3});
  const auto factor = [&](const char* name, int64_t inner, Dims matrix) {
    const auto scope = g.Scope(name);
    Dims sizes = BroadcastFrom(g, name, batch);
    if (g.Flip("unbatched", 0.25)) sizes.clear();
    sizes.insert(sizes.end(), matrix.begin(), matrix.end());
    if (g.Flip("vector", 0.2)) sizes = {inner};
    g.Input(name, g.Breaks(kScalarFactor) ? Dims() : sizes);
  };
  factor("self", k, {m, k});
  const int64_t inner = Inner(g, k);
  factor("other", inner, {inner, n});
}

void Linear(Gen& g) {
  const Dims sizes = g.Shape("input", {.min_rank = 1, .max_rank = 4});
  const int64_t features = g.Size("out_features");
  g.Input("input", sizes);
  const int64_t inner = Inner(g, sizes.back());
  const bool biased = g.Given("bias");
  const bool vector = !biased && g.Flip("vector", 0.1);
  g.Input("weight", vector ? Dims{inner} : Dims{features, inner});
  if (biased) {
    g.Input("bias", g.Flip("one bias", 0.1) ? Dims() : Dims{features});
  } else {
    g.Set("bias", None());
  }
}

void WeightInt8packMm(Gen& g) {
  const auto [m, k, n] = Sizes(g);
  const Layouts packed = {Layout::kContiguous, Layout::kOffset};
  g.Input("self", {m, k}, {.layouts = packed});
  g.Input("mat2", {n, Inner(g, k)},
          {.dtype = g.Breaks(kWeightsNotInt8) ? DType::kUInt8 : DType::kInt8,
           .layouts = packed});
  g.Input("scales", {g.Breaks(kScalesSize) ? n + 1 : n});
}

Formula Dequantized(const Case&) {
  return Call("linear", {Arg("self"), Arg("mat2") * 1.0}) * Arg("scales");
}

// `left` is the factor whose last dim is summed over.
Semantics Contraction(const std::string& left, int degree,
                      const std::vector<Slicing>& slicings = {}) {
  Semantics semantics = {SumOfProducts(degree, [left](const Case& c) {
    return c.tensor(left).sizes.back() + 1;
  })};
  if (!slicings.empty())
    semantics.slicings = [slicings](const Case&) { return slicings; };
  return semantics;
}

// With a beta of 0 the addend is documented not to be read. Its NaNs and
// infinities then excuse nothing, wherever the product cannot make its own.
Semantics WithAddend(Semantics semantics, const char* left, const char* right) {
  semantics.invariants = [=](const Case& c) -> std::vector<Invariant> {
    const Value* beta = c.Find("beta");
    if (!beta || AsComplex(*ToNumber(*beta)) != 0.0 ||
        !IsInexact(c.tensor("self").dtype)) {
      return {};
    }
    const auto size = [](const char* name) { return Abs(Arg(name)) + 1.0; };
    const Formula bound =
        Call("matmul", {size(left), size(right)}) * size("alpha");
    const Formula tame =
        Call("lt.Scalar", {bound, Info(DType::kFloat16).largest / 2});
    return {{"an addend whose beta is 0 is ignored",
             Call("ge.Tensor", {Call("isfinite", {Tested()}), tame})}};
  };
  return semantics;
}

// Rows, columns and batch entries are independent. A "self" that is no factor
// is added.
Semantics MatrixProduct(const std::string& left, const std::string& right) {
  std::vector<Slicing> slicings = {
      {{{right, -1}}, -1}, {{{left, -2}}, -2}, {{{left, -3}, {right, -3}}, -3}};
  if (left == "self") return Contraction(left, 2, slicings);
  for (Slicing& slicing : slicings)
    slicing.arguments.emplace_back("self", slicing.result_dim);
  return Contraction(left, 3, slicings);
}

const Family kMatmulFamily([] {
  Define("mm", kNumbers, Mm, MatrixProduct("self", "mat2"));
  Define("addmm", kNumbers, Addmm,
         WithAddend(MatrixProduct("mat1", "mat2"), "mat1", "mat2"));
  Define("bmm", kNumbers, Bmm, MatrixProduct("self", "mat2"));
  Define("baddbmm", kNumbers, Baddbmm,
         WithAddend(MatrixProduct("batch1", "batch2"), "batch1", "batch2"));
  Define("mv", kNumbers, Mv, Contraction("self", 2, {{{{"self", 0}}}}));
  Define("addmv", kNumbers, Addmv,
         WithAddend(Contraction("mat", 3, {{{{"self", 0}, {"mat", 0}}}}), "mat",
                    "vec"));
  Define("dot", kNumbers, VectorProduct("tensor"), Contraction("self", 2));
  Define("vdot", kNumbers, VectorProduct("other"), Contraction("self", 2));

  Semantics matmul = MatrixProduct("self", "other");
  matmul.slicings = [of_matrices = matmul.slicings](const Case& c) {
    return c.tensor("self").rank() > 1 && c.tensor("other").rank() > 1
               ? of_matrices(c)
               : std::vector<Slicing>();
  };
  Define("matmul", kNumbers, Matmul, matmul);

  Semantics linear = Contraction("input", 2);
  linear.slicings = Batched({"input"}, 2);
  Define("linear", kNumbers, Linear, linear);

  Semantics quantized = Contraction(
      "self", 3, {{{{"self", 0}}, 0}, {{{"mat2", 0}, {"scales", 0}}, 1}});
  quantized.definition = Dequantized;
  Define("_weight_int8pack_mm", kHalves | DTypes{DType::kFloat32},
         WeightInt8packMm, quantized);
});

}  // namespace
}  // namespace opsieve
