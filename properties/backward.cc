// gradient: backward gives the same at the case's own dtypes, however its
// inputs, its saved tensors and its cotangents are laid out.

#include "properties/backward.h"

#include <algorithm>
#include <utility>

#include "backends/saved_tensors.h"
#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/coarse.h"

namespace opsieve {
namespace {

constexpr int64_t kLargestCase = 1 << 16;
// Each takes up to three backward passes.
constexpr double kShareOfCases = 0.25;
constexpr RunOptions kPlainly = {.poison = kFinitePoison, .backward = true};

Failure WrongGradient(Trial& trial, const Case& c, size_t output,
                      const Dense& got, const Miss& miss) {
  const bool relays = (c.out.variant & kRelaysSaved) != 0;
  std::vector<std::string> names = c.TensorNames();
  size_t position = 0;
  std::erase_if(names, [&](const std::string&) {
    return !c.tensors()[position++]->requires_grad;
  });
  Failure failure = trial.Fail(
      Property::kGradient, Symptom::kValues,
      absl::StrCat(
          "the gradient of ", names[output],
          " differs from that of plain float64 tensors",
          relays ? ", once saved tensors come back with other strides" : ""));
  failure.signature = relays ? "saved tensors" : "plain tensors";
  failure.run = {trial.TestedCall(c), kPlainly};
  failure.output = output;
  // A repro compares one part.
  const Complex want = AsComplex(miss.expected);
  const Complex have = got.Inexact(miss.position);
  const bool imaginary =
      std::abs((want - have).imag()) > std::abs((want - have).real());
  const auto part = [&](Complex z) {
    return imaginary ? Number(Complex(0, z.imag())) : Number(z.real());
  };
  failure.mismatches = {{Unravel(miss.position, got.sizes), part(want),
                         part(have), miss.allowed / 2}};
  Tensors cotangents;
  for (const Array& result : trial.tested().results) {
    cotangents.emplace_back(
        Cotangent(cotangents.size(), result.dtype, result.sizes, c.out));
  }
  failure.expected = std::move(cotangents);
  return failure;
}

// Where several results are right, so are several gradients.
bool HasOpenResult(const Trial& trial, const Dense& differentiable) {
  for (int64_t i = 0; i < differentiable.numel(); ++i) {
    if (differentiable.integers[i] != 0 &&
        trial.CompareOf(i) != Compare::kValues)
      return true;
  }
  return false;
}

// A right norm may scale first and subtract later. Where inputs have no spread,
// it then multiplies their rounding errors by 1 / sqrt(eps).
bool HasStableBackward(const Trial& trial) {
  constexpr double kLeastEps = 1e-7;
  return !HasNoClass(trial) && trial.c().Get("eps", kLeastEps) >= kLeastEps;
}

// Keeps the gradient of just one of the inputs that ask for one.
void AskOnlyFor(int64_t which, Case& c) {
  for (Tensor* tensor : c.tensors()) {
    if (tensor->requires_grad) tensor->requires_grad = which-- == 0;
  }
}

int64_t CountAsking(const Case& c) {
  return std::ranges::count_if(c.tensors(), &Tensor::requires_grad);
}

std::optional<Failure> CompareWithPlain(Trial& trial, Case c) {
  Outcome got = trial.RunTested(c, kPlainly);
  // Weights and statistics may have no derivative.
  if (got.kind == Outcome::Kind::kRefused && CountAsking(c) > 1) {
    AskOnlyFor(0, c);
    got = trial.RunTested(c, kPlainly);
  }
  if (!got.returned() || HasOpenResult(trial, Dense(got.results.back())))
    return std::nullopt;
  const Outcome plain = trial.RunTested(Plain(c), kPlainly);
  RunOptions options = kPlainly;
  options.wide_default = true;
  std::optional<Outcome> wide;
  // The last result says which outputs took a cotangent.
  for (size_t i = 0; i + 1 < got.results.size(); ++i) {
    const Dense gradient(got.results[i]);
    const std::optional<Dense> twin = ResultOf(plain, i, gradient.sizes);
    if (!twin) break;
    trial.checked.insert(Property::kGradient);
    const auto rerun = [&](const Case* moved) {
      Case call = moved ? *moved : Widened(Plain(c));
      for (size_t t = 0; t < c.tensors().size(); ++t)
        call.tensors()[t]->requires_grad = c.tensors()[t]->requires_grad;
      if (moved)
        return ResultOf(trial.RunTested(call, options), i, twin->sizes);
      if (!wide) wide = trial.RunTested(call, options);
      return ResultOf(*wide, i, twin->sizes);
    };
    const std::vector<Miss> misses = FindGrossMisses(
        trial, gradient, *twin, HasStableBackward(trial), rerun);
    if (!misses.empty()) return WrongGradient(trial, c, i, gradient, misses[0]);
  }
  return std::nullopt;
}

}  // namespace

Random RandomFor(const Case& c) {
  const auto inputs = c.tensors();
  return Random(inputs.empty() ? 0 : inputs[0]->numel() + inputs[0]->fill.seed);
}

Case Differentiable(Case c, const Schema& schema, Random& random) {
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    Tensor& tensor = *c.tensors()[i];
    const Parameter* parameter =
        schema.Find(names[i].substr(0, names[i].find('[')));
    tensor.requires_grad =
        IsInexact(tensor.dtype) && !parameter->written && tensor.numel() > 0;
  }
  c.out.layout = random.Pick(
      (Layouts::All() - kAliasedLayouts - Layouts{Layout::kHuge}).values());
  c.out.variant = random.Between(0, 255);
  return c;
}

std::optional<Failure> CheckBackwardLayouts(Trial& trial) {
  // Backward is made of other operators, whose bugs on a device are their own.
  if (trial.subject().backend->on_device && trial.subject().is_libtorch())
    return std::nullopt;
  Random random = RandomFor(trial.c());
  const bool is_drawn = random.Chance(kShareOfCases);
  if (!(is_drawn || trial.thorough())) return std::nullopt;
  int64_t numel = trial.c().numel();
  for (const Array& result : trial.tested().results) numel += result.numel();
  Case c = Differentiable(trial.c(), *trial.subject().reference, random);
  if (numel > kLargestCase || CountAsking(c) == 0) return std::nullopt;
  // The gradient of a tensor whose elements overlap is not defined.
  if (std::ranges::any_of(c.tensors(), [](const Tensor* t) {
        return !t->shares.empty() || MayOverlap(*t);
      }))
    c = Differentiable(WithPlainLayouts(c), *trial.subject().reference, random);
  // Kernels skip the work for gradients that nobody needs.
  if (random.Chance(0.3)) AskOnlyFor(random.Between(0, CountAsking(c) - 1), c);
  // A custom operator's backward may trust what its forward saved.
  const bool may_relay = trial.subject().is_libtorch();
  const bool relays = may_relay && random.Chance(0.5);
  for (const bool relays_saved : {false, true}) {
    if (trial.thorough() ? relays_saved && !may_relay : relays_saved != relays)
      continue;
    if (relays_saved) c.out.variant |= kRelaysSaved;
    if (auto failure = CompareWithPlain(trial, c)) return failure;
  }
  return std::nullopt;
}

}  // namespace opsieve
