#include "properties/readings.h"

#include <algorithm>
#include <utility>

#include "core/fill.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

bool IsIntegerData(const Tensor* tensor) {
  return kIntegers.contains(tensor->dtype) && !tensor->fill.range;
}

// Of a tame regime alone, which spares spelling a large tensor out.
bool IsSurelyFinite(const Tensor* tensor) {
  const Fill& fill = tensor->fill;
  return !IsInexact(tensor->dtype) ||
         (tensor->values.empty() && tensor->overrides.empty() && !fill.range &&
          !fill.recording && fill.regime < Regime::kWide &&
          IsInexact(fill.dtype.value_or(tensor->dtype)));
}

// Integer tensors that are data, in an operator with an inexact result.
Case WithIntegersAsFloats(Case c) {
  for (Tensor* tensor : c.tensors()) {
    if (!IsIntegerData(tensor)) continue;
    tensor->values = RecipeValues(*tensor);
    tensor->overrides.clear();
    SetDType(DType::kFloat64, *tensor);
  }
  return c;
}

Case MapScalars(Case c, absl::FunctionRef<double(double)> map) {
  for (Argument& arg : c.args) {
    if (const auto number = ToNumber(arg.value))
      arg.value = ToValue(MapParts(*number, map));
  }
  return c;
}

}  // namespace

std::vector<Case> OtherReadings(const Case& c, DType result,
                                const Precision& precision) {
  std::vector<Case> readings;
  const Case floats = WithIntegersAsFloats(c);
  // The same values, but the oracle can perturb them.
  if (std::ranges::any_of(c.tensors(), IsIntegerData))
    readings.push_back(floats);
  const auto add = [&](absl::FunctionRef<double(double)> read, bool tensors,
                       bool scalars) {
    bool changed = false;
    const auto watched = [&](double x) {
      changed |= read(x) != x && !std::isnan(x);
      return read(x);
    };
    Case reading = tensors ? MapInexact(floats, watched) : floats;
    if (tensors && !changed) return;
    changed &= !scalars;
    if (scalars) reading = MapScalars(std::move(reading), watched);
    if (changed) readings.push_back(std::move(reading));
  };
  const DType part = Info(result).part;
  for (const DType dtype :
       DTypes{part, part == DType::kFloat64 ? part : DType::kFloat32}
           .values()) {
    const auto round = [dtype](double x) { return AsDouble(Cast(x, dtype)); };
    add(round, true, false);
    add(round, false, true);
    add(round, true, true);
  }
  if (precision.flushes_subnormals) {
    add(
        [&](double x) {
          return std::abs(x) < Info(part).tiny ? std::copysign(0, x) : x;
        },
        true, false);
  }
  return readings;
}

Case WithFiniteValues(Case c) {
  if (std::ranges::all_of(c.tensors(), IsSurelyFinite)) return c;
  const auto finite = [](double x) { return std::isfinite(x) ? x : 0; };
  return MapInexact(std::move(c), finite);
}

Case WithAbsoluteValues(Case c) {
  c = WithIntegersAsFloats(std::move(c));
  const auto absolute = [](const Number& number) -> Number {
    if (const auto* complex = std::get_if<Complex>(&number))
      return Complex(std::abs(*complex));
    return std::abs(AsDouble(number));
  };
  for (Tensor* tensor : c.tensors()) {
    if (IsFloat(tensor->dtype) && IsSurelyFinite(tensor)) {
      tensor->fill.absolute = true;
    } else if (IsInexact(tensor->dtype)) {
      tensor->values = RecipeValues(*tensor);
      tensor->overrides.clear();
      std::ranges::transform(tensor->values, tensor->values.begin(), absolute);
    }
  }
  for (Argument& arg : c.args) {
    // A negative integer is a dim, unless it stands for one of these factors.
    const std::optional<Number> number = ToNumber(arg.value);
    if (number && (number->index() > 1 || arg.name == "alpha" ||
                   arg.name == "beta" || arg.name == "value")) {
      arg.value = ToValue(absolute(*number));
    }
  }
  return c;
}

InputRange RangeOfInputs(const Case& c) {
  InputRange range;
  const auto see = [&](double x) {
    range.non_finite |= !std::isfinite(x);
    if (std::isfinite(x)) range.largest = std::max(range.largest, std::abs(x));
    if (x != 0) range.smallest = std::fmin(range.smallest, std::abs(x));
    return x;
  };
  // Unlike the others, this may be given tensors that overlap.
  MapScalars(MapInexact(WithIntegersAsFloats(Plain(c)), see), see);
  return range;
}

bool HasUnpromisedInput(const Case& c, const Precision& precision) {
  if (!precision.finite_only) return false;
  const auto has_subnormal = [&](const Tensor* tensor) {
    return std::ranges::any_of(Elements(c, *tensor), [&](const Number& value) {
      const double size = std::abs(AsComplex(value));
      return 0 < size && size < Info(tensor->dtype).tiny;
    });
  };
  return RangeOfInputs(c).non_finite ||
         (precision.flushes_subnormals &&
          std::ranges::any_of(c.tensors(), has_subnormal));
}

}  // namespace opsieve
