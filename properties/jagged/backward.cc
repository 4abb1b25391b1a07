// The gradients of a jagged call are those of the dense calls that define it,
// each put back where its input came from. All is in float64.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/match.h"
#include "core/fill.h"
#include "core/random.h"
#include "core/transforms.h"
#include "properties/compare.h"
#include "properties/jagged/checks.h"
#include "properties/jagged/judge.h"
#include "properties/readings.h"

namespace opsieve::jagged {
namespace {

// Within these, no backward formula overflows or loses half of its digits.
constexpr double kSmallest = 1e-10;
constexpr double kLargest = 1 << 15;
constexpr double kTolerance = 1e-6;
constexpr double kNudge = 1e-9;
constexpr int kNudges = 24;

constexpr RunOptions kBackward = {
    .poison = kFinitePoison, .wide_default = true, .backward = true};

// For each argument that requires grad, in the row-major order of its values.
using Gradients = std::map<std::string, std::vector<Complex>, std::less<>>;

// The tensors that require grad, by name, in the order of the arguments.
std::vector<std::pair<std::string, const Tensor*>> Leaves(const Case& c) {
  std::vector<std::pair<std::string, const Tensor*>> leaves;
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    if (c.tensors()[i]->requires_grad)
      leaves.emplace_back(names[i], c.tensors()[i]);
  }
  return leaves;
}

Case InSchemaOrder(Case call) {
  const Schema& schema = *FindSchema(call.op);
  std::ranges::sort(call.args, {},
                    [&](const Argument& arg) { return schema.Find(arg.name); });
  return call;
}

// Each part's cotangents are scaled by this, so that no two are alike.
double Weight(int64_t part) { return 1 + static_cast<double>(part) / 4; }

Outcome RunDenseBackward(const Bench& bench, const Case& call) {
  if (bench.on_call) bench.on_call({call, call, kBackward, Stage::kReference});
  Outcome outcome = bench.reference->Run(call, kBackward);
  if (bench.on_return) bench.on_return();
  return outcome;
}

// Null if the dense operator has no backward. With a seed, the inputs are
// nudged first.
std::optional<Gradients> DenseGradients(Trial& trial, Reference& reference,
                                        std::optional<int> seed) {
  Gradients all;
  for (const auto& [name, tensor] : Leaves(trial.c()))
    all[name].resize(tensor->numel());
  Random random(seed.value_or(0));
  const auto nudged = [&](double x) {
    return x + kNudge * (std::abs(x) + 1) * (2 * random.Unit() - 1);
  };
  int64_t count = 0;
  for (PartTrial& part : reference.parts()) {
    const double weight = Weight(count++);
    Case call = InSchemaOrder(
        part.trial().ReferenceCall(Widened(Plain(part.part.call))));
    if (std::ranges::none_of(call.tensors(), &Tensor::requires_grad))
      return std::nullopt;
    if (seed) call = MapInexact(std::move(call), nudged);
    const Outcome outcome = RunDenseBackward(trial.bench(), call);
    if (!outcome.returned()) {
      if (!seed && !absl::StrContains(outcome.message, "no result is diff"))
        trial.unsupported = "the reference has no backward: " + outcome.message;
      return std::nullopt;
    }
    // They come in the order of the schema.
    const Array* next = outcome.results.data();
    for (const auto& [name, tensor] : Leaves(call)) {
      const Dense gradient(*next++);
      const Source& source = part.part.sources.at(name);
      for (int64_t i = 0; i < gradient.numel(); ++i)
        all[source.argument][source.positions[i]] +=
            weight * gradient.Inexact(i);
    }
  }
  return all;
}

// Those that the dense calls start from, laid out as the tested results are.
Tensors Cotangents(Trial& trial, Reference& reference) {
  const std::vector<NestedResult> results = NestedResults(trial.tested());
  Tensors all;
  for (const NestedResult& result : results) {
    for (const Array& array : result.arrays)
      all.emplace_back(Tensor::Contiguous(Widest(array.dtype), array.sizes));
  }
  int64_t count = 0;
  for (PartTrial& part : reference.parts()) {
    const double weight = Weight(count++);
    for (size_t i = 0; i < part.CountResults(); ++i) {
      const NestedResult& result = results[part.part.first_result + i];
      Tensor& cotangent =
          *all[result.arrays.data() - trial.tested().results.data() +
               (result.nested ? part.part.entry : 0)];
      const Dims& sizes = part.trial().native().results[i].sizes;
      for (const Number& value :
           RecipeValues(Cotangent(i, cotangent.dtype, sizes, {}))) {
        cotangent.values.push_back(
            Cast(weight * AsComplex(value), cotangent.dtype));
      }
    }
  }
  return all;
}

class Comparison {
 public:
  Comparison(Trial& trial, Reference& reference, Gradients expected)
      : trial_(trial), reference_(reference), expected_(std::move(expected)) {
    for (const auto& [name, gradient] : expected_) {
      for (const Complex value : gradient) {
        if (std::isfinite(std::abs(value)))
          allowed_ = std::max(allowed_, kTolerance * std::abs(value));
      }
    }
  }

  std::optional<Failure> Check(const std::string& name, const Tensor& input,
                               const NestedResult& got) {
    const std::vector<Number> unused(input.numel());
    if (got.nested != input.jagged.has_value() ||
        (got.nested && got.arrays.size() + 1 != input.jagged->offsets.size()))
      return WrongSizes(name);
    for (int64_t entry = 0; entry < std::ssize(got.arrays); ++entry) {
      const Taken taken =
          got.nested ? TakeRows(input, unused, input.jagged->ragged_dim - 1,
                                RowsOf(*input.jagged, entry))
                     : Taken{input};
      const Dense gradient(got.arrays[entry]);
      if (gradient.sizes != taken.tensor.sizes) return WrongSizes(name);
      for (int64_t i = 0; i < gradient.numel(); ++i) {
        const int64_t position = got.nested ? taken.positions[i] : i;
        const Complex want = expected_[name][position];
        if (std::abs(gradient.Inexact(i) - want) <= allowed_ ||
            !IsSteady(name, position))
          continue;
        Dims index = Unravel(i, gradient.sizes);
        if (got.nested) index.insert(index.begin(), entry);
        Failure failure = trial_.Fail(
            Property::kGradient, Symptom::kValues,
            "the gradient of " + name + " differs from the components' own");
        failure.mismatches = {
            {index, Cast(want, gradient.dtype), gradient.At(i), allowed_}};
        return failure;
      }
    }
    return std::nullopt;
  }

 private:
  Failure WrongSizes(const std::string& name) {
    return trial_.Fail(Property::kGradient, Symptom::kShape,
                       "the gradient of " + name + " has other sizes than it");
  }

  // At a tie, a kink or a pole, more than one gradient is right.
  bool IsSteady(const std::string& name, int64_t position) {
    while (nudged_.size() < kNudges)
      nudged_.push_back(DenseGradients(trial_, reference_, nudged_.size()));
    const bool steady = std::ranges::all_of(nudged_, [&](const auto& other) {
      return other && std::abs(other->at(name)[position] -
                               expected_[name][position]) <= allowed_ / 4;
    });
    trial_.inconclusive |=
        !steady && std::isfinite(std::abs(expected_[name][position]));
    return steady;
  }

  Trial& trial_;
  Reference& reference_;
  Gradients expected_;
  std::vector<std::optional<Gradients>> nudged_;
  double allowed_ = kTolerance;
};

bool IsTame(const Case& c) {
  const InputRange range = RangeOfInputs(c);
  return !range.non_finite && range.largest <= kLargest &&
         range.smallest >= kSmallest;
}

}  // namespace

std::optional<Failure> CheckBackward(Trial& trial, Reference& reference) {
  if (std::ranges::none_of(trial.c().tensors(), &Tensor::requires_grad) ||
      reference.parts().empty() || !IsTame(trial.c()))
    return std::nullopt;
  std::optional<Gradients> expected =
      DenseGradients(trial, reference, std::nullopt);
  if (!expected) return std::nullopt;
  Case call = Widened(trial.c());
  call.Set(kCotangents, Cotangents(trial, reference));
  const Outcome outcome = trial.RunTested(call, kBackward);
  std::optional<Failure> failure;
  if (outcome.kind == Outcome::Kind::kRefused) {
    failure = Refused(trial, Property::kGradient, outcome);
  } else if (!outcome.returned()) {
    trial.unsupported = "backward: " + Normalize(outcome.message);
  } else {
    trial.checked.insert(Property::kGradient);
    Comparison comparison(trial, reference, *std::move(expected));
    const std::vector<NestedResult> gradients = NestedResults(outcome);
    size_t output = 0;
    for (const auto& [name, tensor] : Leaves(trial.c())) {
      if (failure) break;
      failure = comparison.Check(name, *tensor, gradients[output]);
      if (failure) failure->output = output;
      ++output;
    }
  }
  if (failure) failure->run = {std::move(call), kBackward};
  return failure;
}

}  // namespace opsieve::jagged
