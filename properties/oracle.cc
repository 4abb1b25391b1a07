#include "properties/oracle.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "properties/coarse.h"
#include "properties/error_bound.h"
#include "properties/estimate.h"
#include "properties/readings.h"
#include "properties/yardstick.h"

namespace opsieve {
namespace {

std::vector<Miss> FindBeyondRounding(Trial& trial, size_t output,
                                     const Dense& got) {
  const std::optional<Dense> truth = ResultOf(trial.wide(), output, got.sizes);
  const bool estimated =
      trial.semantics().accuracy.kind == AccuracyClass::kEstimated;
  if (!truth && estimated) {
    trial.unsupported =
        "the reference does not run in float64: " + trial.wide().message;
    return {};
  }
  if (!truth) {
    trial.inconclusive = true;
    return {};
  }
  std::vector<Suspect> suspects =
      Yardstick(trial, got.dtype).Suspects(got, *truth);
  if (suspects.empty()) return {};
  return (estimated ? MissesBeyondEstimate : MissesBeyondBound)(
      trial, output, got, *truth, std::move(suspects));
}

// Whether the exact value lies between element `i` and its neighbour.
bool IsOtherRounding(const Dense& got, const Dense& wide, int64_t i) {
  const DTypeInfo& info = Info(got.dtype);
  const double exact = std::clamp(wide.parts[i], -info.largest, info.largest);
  const double spacing = 2 * info.roundoff * std::exp2(std::logb(exact));
  return std::abs(got.parts[i] - exact) < spacing;
}

std::vector<Miss> FindUnequal(Trial& trial, size_t output, const Dense& got) {
  const Outcome& reference = trial.native();
  if (!reference.returned() || output >= reference.results.size() ||
      reference.results[output].sizes != got.sizes ||
      reference.results[output].dtype != got.dtype) {
    trial.inconclusive = true;
    return {};
  }
  const Dense want(reference.results[output]);
  const bool flushes =
      trial.subject().precision.flushes_subnormals && IsInexact(got.dtype);
  std::vector<Miss> misses;
  for (const int64_t i : Differences(got, want)) {
    const double tiny = Info(got.dtype).tiny;
    if (flushes && Modulus(got.Inexact(i)) < tiny &&
        Modulus(want.Inexact(i)) < tiny)
      continue;
    misses.push_back({i, want.At(i), 0});
  }
  if (!misses.empty() && trial.subject().precision.rounds_either_way &&
      IsFloat(got.dtype) && trial.wide().returned()) {
    const Dense wide(trial.wide().results[output]);
    std::erase_if(misses, [&](const Miss& miss) {
      return IsOtherRounding(got, wide, miss.position);
    });
  }
  return misses;
}

std::vector<Miss> FindGross(Trial& trial, size_t output, const Dense& got) {
  const std::optional<Dense> plain =
      ResultOf(trial.native(), output, got.sizes);
  if (!plain || plain->dtype != got.dtype) {
    trial.inconclusive = true;
    return {};
  }
  return FindGrossMisses(
      trial, got, *plain, /*is_stable=*/true, [&](const Case* moved) {
        if (moved == nullptr) return ResultOf(trial.wide(), output, got.sizes);
        return ResultOf(trial.RunReference(trial.ReferenceCall(*moved), true),
                        output, got.sizes);
      });
}

// Drops the misses about which a `finite_only` back end promises nothing.
void ExcuseNonFinite(Trial& trial, std::vector<Miss>& misses) {
  const bool unpromised =
      HasUnpromisedInput(trial.c(), trial.subject().precision);
  trial.inconclusive |=
      std::erase_if(misses, [&](const Miss& miss) {
        return unpromised || !IsFinite(AsComplex(miss.expected));
      }) > 0;
}

}  // namespace

bool IsExact(const Trial& trial, DType result) {
  const AccuracyClass kind = trial.semantics().accuracy.kind;
  if (HasNoClass(trial)) return false;
  if (IsInexact(result)) return kind == AccuracyClass::kExact;
  // Quantising rounds, and so may choosing among values that were computed.
  return kind != AccuracyClass::kEstimated ||
         std::ranges::none_of(trial.c().tensors(), IsInexact, &Tensor::dtype);
}

bool IsPlainlyRight(Trial& trial, size_t output, const Array& got) {
  if (got.numel() == 0) return true;
  if (HasNoClass(trial)) return false;
  const bool exact = IsExact(trial, got.dtype);
  const auto& expected = (exact ? trial.native() : trial.wide()).results;
  if (output >= expected.size()) return false;
  if (exact) return AreEqual(got, expected[output]);
  const Yardstick yardstick(trial, got.dtype);
  return AreClose(got, expected[output], yardstick.relative,
                  yardstick.absolute);
}

std::vector<Miss> FindMisses(Trial& trial, size_t output, const Dense& got) {
  if (got.numel() == 0) return {};
  std::vector<Miss> misses = HasNoClass(trial) ? FindGross(trial, output, got)
                             : IsExact(trial, got.dtype)
                                 ? FindUnequal(trial, output, got)
                                 : FindBeyondRounding(trial, output, got);
  if (!misses.empty() && trial.subject().precision.finite_only)
    ExcuseNonFinite(trial, misses);
  return misses;
}

}  // namespace opsieve
