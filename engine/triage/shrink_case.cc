#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "core/transforms.h"
#include "engine/triage/case_edits.h"
#include "engine/triage/jagged_edits.h"
#include "engine/triage/shrink.h"

namespace opsieve {
namespace {

// Plainer numbers than `x`, the plainest first. Empty for 0.
std::vector<double> PlainerReals(double x) {
  std::vector<double> plainer;
  const auto reach = [&](double candidate) {
    if (candidate != x) plainer.push_back(candidate);
    return candidate == x;
  };
  if (reach(0) || reach(1) || reach(-1) || reach(2) || !std::isfinite(x))
    return plainer;
  const int exponent = static_cast<int>(std::ceil(std::log10(std::abs(x))));
  for (int power = 1; power < std::abs(exponent); power += 1 + power / 4) {
    if (reach(std::copysign(std::pow(10, exponent < 0 ? -power : power), x)))
      return plainer;
  }
  for (int digits = 1; digits <= 4; ++digits) {
    double rounded;
    if (!absl::SimpleAtod(absl::StrFormat("%.*g", digits, x), &rounded) ||
        reach(rounded))
      break;
  }
  return plainer;
}

std::vector<Number> PlainerNumbers(const Number& number) {
  const Complex value = AsComplex(number);
  std::vector<Number> plainer;
  if (value.imag() != 0) {
    for (const double part : PlainerReals(value.imag()))
      plainer.emplace_back(Complex(value.real(), part));
  }
  for (const double part : PlainerReals(value.real()))
    plainer.emplace_back(Complex(part, value.imag()));
  return plainer;
}

class CaseShrinker {
 public:
  CaseShrinker(const Sample& sample, Experiment& experiment)
      : best_(sample.c),
        generated_(sample.tape.has_value()),
        experiment_(experiment) {}

  Case Run() && {
    constexpr int kMostRounds = 8;
    for (int round = 0; round < kMostRounds; ++round) {
      Attempt(Spelled(best_, kMostValuesSpelled), Origin::kSafeEdit);
      progress_ = false;
      while (std::ranges::any_of(SimplerStructures(best_), [&](const Case& c) {
        return Attempt(c, Origin::kRiskyEdit);
      })) {
      }
      // A generator knows which sizes its indices allow. The reference may not
      // check.
      if (!generated_ ||
          std::ranges::none_of(best_.tensors(), &Tensor::is_index)) {
        while (CutAnAxis()) {
        }
      }
      if (!generated_) SimplifyArguments();
      for (size_t i = 0; i < best_.tensors().size(); ++i) SimplifyLayout(i);
      for (size_t i = 0; i < best_.tensors().size(); ++i) SimplifyValues(i);
      if (!progress_) break;
    }
    return std::move(best_);
  }

 private:
  bool Attempt(Case candidate, Origin origin) {
    if (experiment_.Try(candidate, origin) != Shows::kFailure) return false;
    best_ = std::move(candidate);
    progress_ = true;
    return true;
  }

  bool AttemptOn(size_t i, absl::FunctionRef<void(Tensor&)> edit) {
    Case candidate = best_;
    edit(*candidate.tensors()[i]);
    return Attempt(std::move(candidate), Origin::kSafeEdit);
  }

  const Tensor& tensor(size_t i) const { return *best_.tensors()[i]; }

  bool CutAnAxis() {
    // A fill keeps its values only when it is cut at the end.
    const Case spelled = Spelled(best_, 64 * kMostValuesSpelled);
    for (const Axis& axis : AxesOf(best_)) {
      if (axis.size == 1 && Squeeze(axis)) return true;
      for (int64_t cut = axis.size - 1; cut > 0;
           cut = std::min(cut / 2, axis.size / 2)) {
        // Off the end, and off the start.
        for (const int64_t start : {int64_t{0}, cut}) {
          if (Attempt(Resized(start == 0 ? best_ : spelled, axis, start,
                              axis.size - cut),
                      Origin::kRiskyEdit))
            return true;
        }
      }
    }
    return false;
  }

  bool Squeeze(const Axis& axis) {
    Case candidate = Squeezed(best_, axis);
    if (Attempt(candidate, Origin::kRiskyEdit)) return true;
    // A dim that counts across the axis has to move with it.
    const auto* dim = candidate.Find<int64_t>("dim");
    if (dim == nullptr || *dim == 0 || *dim == -1) return false;
    candidate.Set("dim", *dim > 0 ? *dim - 1 : *dim + 1);
    return Attempt(candidate, Origin::kRiskyEdit);
  }

  void SimplifyArguments() {
    const auto tensors = best_.tensors();
    if (!tensors.empty() && tensors[0]->dtype != DType::kFloat32) {
      Attempt(Retyped(best_, DType::kFloat32), Origin::kRiskyEdit);
    }
    for (size_t i = 0; i < best_.args.size(); ++i) {
      const Value value = best_.args[i].value;
      std::vector<Value> plainer;
      if (const auto* flag = std::get_if<bool>(&value); flag && *flag)
        plainer.emplace_back(false);
      if (const auto* real = std::get_if<double>(&value)) {
        for (const double x : PlainerReals(*real)) plainer.emplace_back(x);
      }
      if (const auto* integer = std::get_if<int64_t>(&value)) {
        for (const double x : PlainerReals(static_cast<double>(*integer))) {
          plainer.push_back(ToValue(Cast(x, DType::kInt64)));
        }
      }
      for (const Value& simple : plainer) {
        Case candidate = best_;
        candidate.args[i].value = simple;
        if (Attempt(std::move(candidate), Origin::kRiskyEdit)) break;
      }
    }
  }

  void SimplifyLayout(size_t i) {
    for (bool Tensor::* bit : {&Tensor::conj, &Tensor::neg, &Tensor::odd_bools,
                               &Tensor::requires_grad}) {
      if (tensor(i).*bit) AttemptOn(i, [&](Tensor& t) { t.*bit = false; });
    }
    if (tensor(i).placement.value_or(Placement()) != Placement()) {
      AttemptOn(i, [](Tensor& t) { t.placement = Placement(); });
    }
    if (tensor(i).is_resized())
      AttemptOn(i, [](Tensor& t) { t.placement->headroom.clear(); });
    if (!tensor(i).shares.empty())
      AttemptOn(i, [](Tensor& t) { t.shares.clear(); });
    const auto cost = [](const Tensor& t) {
      return std::pair(Classify(t), t.extent());
    };
    for (const Layout layout : Layouts::All().values()) {
      const Case candidate = Relaid(best_, i, layout, 0);
      if (cost(*candidate.tensors()[i]) < cost(tensor(i)) &&
          Attempt(candidate, Origin::kSafeEdit))
        break;
    }
  }

  void SimplifyValues(size_t i) {
    if (tensor(i).is_index() || tensor(i).values.empty() ||
        !tensor(i).shares.empty())
      return;
    const Range range =
        tensor(i).fill.range.value_or(Range{-INFINITY, INFINITY});
    const auto fits = [&](const Number& x) {
      return range.low <= AsDouble(x) && AsDouble(x) <= range.high;
    };
    const Number zero =
        Cast(std::clamp(0.0, range.low, range.high), tensor(i).dtype);
    const size_t count = tensor(i).values.size();
    for (size_t block = count; block > 1; block /= 2) {
      for (size_t begin = 0; begin < count && !experiment_.exhausted();
           begin += block) {
        const auto in_block = [&](auto& values) {
          return std::span(values).subspan(begin,
                                           std::min(block, count - begin));
        };
        if (std::ranges::all_of(in_block(tensor(i).values),
                                [&](const Number& x) { return x == zero; }))
          continue;
        AttemptOn(
            i, [&](Tensor& t) { std::ranges::fill(in_block(t.values), zero); });
      }
    }
    for (size_t at = 0; at < count && !experiment_.exhausted(); ++at) {
      const Number value = tensor(i).values[at];
      for (const Number& plainer : PlainerNumbers(value)) {
        const Number cast = Cast(plainer, tensor(i).dtype);
        if (cast == value) break;
        if (fits(cast) && AttemptOn(i, [&](Tensor& t) { t.values[at] = cast; }))
          break;
      }
    }
  }

  Case best_;
  bool generated_;
  Experiment& experiment_;
  bool progress_ = false;
};

}  // namespace

Case ShrinkCase(const Sample& sample, Experiment& experiment) {
  // Overlapping elements then show the values that the kernel sees.
  return Spelled(CaseShrinker(sample, experiment).Run(), kMostValuesSpelled);
}

}  // namespace opsieve
