#include "properties/compare.h"

#include <algorithm>

#include "core/case_text.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

constexpr size_t kMismatchesShown = 5;

bool HasValues(const Trial& trial, size_t output) {
  return trial.CompareOf(output) <= Compare::kShape;
}

std::vector<Miss> Unequal(const Dense& got, const Dense& twin) {
  std::vector<Miss> misses;
  for (const int64_t i : Differences(got, twin))
    misses.push_back({i, twin.At(i), 0});
  return misses;
}

// A definition gives no scratch results.
bool LacksOnlyScratch(const Trial& trial, const Outcome& got,
                      const Outcome& expected) {
  if (!trial.semantics().definition) return false;
  for (size_t i = expected.results.size(); i < got.results.size(); ++i) {
    if (trial.CompareOf(i) != Compare::kNothing) return false;
  }
  return expected.results.size() < got.results.size();
}

// CUDA keeps the statistics of halves in float32, where the CPU does not.
bool IsWiderStatistic(const Trial& trial, size_t output, DType got,
                      DType expected) {
  return trial.subject().backend->on_device && output > 0 &&
         got == DType::kFloat32 && kHalves.contains(expected) &&
         !IsExact(trial, got);
}

}  // namespace

Failure WrongValues(Trial& trial, Property property, size_t output,
                    const Dense& got, const std::vector<Miss>& misses) {
  Failure failure = trial.Fail(
      property, Symptom::kValues,
      absl::StrCat(misses.size(), " of ", got.numel(), " elements ",
                   output == 0 ? "" : absl::StrCat("of result ", output, " "),
                   misses.size() == 1 ? "is" : "are", " wrong"));
  failure.output = output;
  for (const Miss& miss :
       std::span(misses).first(std::min(misses.size(), kMismatchesShown))) {
    failure.mismatches.push_back({Unravel(miss.position, got.sizes),
                                  miss.expected, got.At(miss.position),
                                  miss.allowed});
  }
  std::vector<int64_t> positions;
  positions.reserve(misses.size());
  for (const Miss& miss : misses) positions.push_back(miss.position);
  failure.errors = MapErrors(got.sizes, positions);
  failure.expected = got.dtype;
  return failure;
}

Failure Refused(Trial& trial, Property property, const Outcome& outcome) {
  Failure failure =
      trial.Fail(property, Symptom::kRefused,
                 "refused a valid call: " + FirstLine(outcome.message));
  failure.signature = Normalize(outcome.message);
  return failure;
}

std::optional<Failure> CompareMetadata(Trial& trial, Property property,
                                       const Outcome& got,
                                       const Outcome& expected, bool dtypes) {
  const auto fail = [&](Symptom symptom, size_t output, std::string_view what,
                        const Value& is, const Value& want) {
    Failure failure =
        trial.Fail(property, symptom,
                   absl::StrCat(what, " ", Describe(is), " where ",
                                Describe(want), " is right"));
    failure.output = output;
    failure.expected = want;
    return failure;
  };
  trial.checked.insert(property);
  if (got.results.size() != expected.results.size() &&
      !LacksOnlyScratch(trial, got, expected)) {
    return fail(Symptom::kShape, 0, "the number of results is",
                std::ssize(got.results), std::ssize(expected.results));
  }
  for (size_t i = 0; i < got.results.size(); ++i) {
    if (trial.CompareOf(i) == Compare::kNothing) continue;
    const Array& a = got.results[i];
    const Array& b = expected.results[i];
    const auto result_has = [i](std::string_view what) {
      return i == 0 ? absl::StrCat("the result has ", what)
                    : absl::StrCat("result ", i, " has ", what);
    };
    if (a.sizes != b.sizes)
      return fail(Symptom::kShape, i, result_has("sizes"), a.sizes, b.sizes);
    if (dtypes && a.dtype != b.dtype &&
        !IsWiderStatistic(trial, i, a.dtype, b.dtype))
      return fail(Symptom::kDType, i, result_has("dtype"), a.dtype, b.dtype);
  }
  return std::nullopt;
}

std::optional<Failure> CompareWithOracle(Trial& trial, Property property,
                                         size_t output, const Dense& got) {
  const std::vector<Miss> misses = FindMisses(trial, output, got);
  if (misses.empty()) return std::nullopt;
  Failure failure = WrongValues(trial, property, output, got, misses);
  const bool wide = !IsExact(trial, got.dtype);
  failure.baseline = {
      wide ? trial.exact() : trial.ReferenceCall(Plain(trial.c())),
      {.wide_default = wide}};
  return failure;
}

std::optional<Failure> CompareValues(Trial& trial, Property property,
                                     size_t output, const Dense& got,
                                     const Dense& twin) {
  if (trial.CompareOf(output) != Compare::kValues) return std::nullopt;
  trial.checked.insert(property);
  std::vector<Miss> misses = Unequal(got, twin);
  const Precision& precision = trial.subject().precision;
  const bool may_differ = !IsExact(trial, got.dtype) ||
                          precision.rounds_either_way || precision.finite_only;
  if (!misses.empty() && may_differ) {
    std::vector<double> allowed(got.numel(), -1);
    for (const Dense* side : {&got, &twin}) {
      for (const Miss& miss : FindMisses(trial, output, *side))
        allowed[miss.position] = miss.allowed;
    }
    for (Miss& miss : misses) miss.allowed = allowed[miss.position];
    // Two results that are wrong alike are for `agreement` to report.
    std::erase_if(misses, [&](const Miss& miss) {
      return miss.allowed < 0 ||
             std::abs(got.Inexact(miss.position) -
                      twin.Inexact(miss.position)) <= miss.allowed;
    });
  }
  if (misses.empty()) return std::nullopt;
  return WrongValues(trial, property, output, got, misses);
}

std::optional<Failure> CompareWithTwin(Trial& trial, Property property,
                                       const Case& twin, RunOptions options) {
  const Outcome& got = trial.tested();
  const Outcome expected = trial.RunTested(twin, options);
  if (!expected.returned()) return std::nullopt;
  std::optional<Failure> failure =
      CompareMetadata(trial, property, got, expected);
  for (size_t i = 0; !failure && i < got.results.size(); ++i) {
    if (!HasValues(trial, i) || AreEqual(got.results[i], expected.results[i]))
      continue;
    failure = CompareValues(trial, property, i, Dense(got.results[i]),
                            Dense(expected.results[i]));
  }
  if (failure) failure->baseline = {trial.TestedCall(twin), options};
  return failure;
}

std::optional<Failure> CompareExactly(Trial& trial, Property property,
                                      Symptom symptom, const Outcome& got,
                                      const Outcome& again) {
  if (!again.returned()) return std::nullopt;
  if (auto failure = CompareMetadata(trial, property, got, again))
    return failure;
  const bool any_order =
      trial.subject().backend->on_device && !trial.semantics().entropy;
  for (size_t i = 0; i < got.results.size(); ++i) {
    if (!HasValues(trial, i) || AreEqual(got.results[i], again.results[i]))
      continue;
    const Dense values(got.results[i]);
    const Dense others(again.results[i]);
    const std::vector<Miss> misses = Unequal(values, others);
    if (misses.empty()) continue;
    std::optional<Failure> failure =
        any_order ? CompareValues(trial, property, i, values, others)
                  : WrongValues(trial, property, i, values, misses);
    if (!failure) continue;
    failure->symptom = symptom;
    return failure;
  }
  return std::nullopt;
}

}  // namespace opsieve
