// agreement: a valid case gives the reference's values, sizes and dtypes.

#include <algorithm>

#include "backends/formula_evaluator.h"
#include "core/case_text.h"
#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/coarse.h"
#include "properties/compare.h"
#include "properties/device.h"
#include "properties/readings.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// Few kernels take every dtype and layout. Unless the domain says that this one
// takes the case's, a refusal that goes away with others is a limit, not a bug.
bool IsUndeclaredLimit(Trial& trial) {
  const Limits& declared = trial.subject().domain.all;
  static constexpr LazyRE2 kAboutDTypes = {
      "(?i)dtype|scalar.?type|float|double|half|fp16|fp32"};
  // The usual message spares the runs that would find out.
  if (declared.dtypes.empty() &&
      RE2::PartialMatch(trial.tested().message, *kAboutDTypes))
    return true;
  const Case plain = declared.layouts.empty() ? Plain(trial.c()) : trial.c();
  if (trial.RunTested(plain).returned()) return true;
  const DTypes common =
      kFloats | DTypes{DType::kInt64, DType::kInt32, DType::kComplex64};
  const auto tensors = plain.tensors();
  if (tensors.empty()) return false;
  bool comparable = false;
  for (const DType dtype :
       (declared.dtypes.empty() ? common : DTypes{tensors[0]->dtype})
           .values()) {
    const Case retyped = Retyped(plain, dtype);
    if (trial.RunTested(retyped).returned()) return true;
    if (dtype == DType::kFloat32 || !declared.dtypes.empty()) {
      comparable =
          trial.RunReference(trial.ReferenceCall(Plain(retyped)), false)
              .returned();
    }
  }
  return !comparable;
}

std::optional<Failure> CheckRefusal(Trial& trial) {
  const Outcome& outcome = trial.tested();
  const Subject& subject = trial.subject();
  const bool cannot_hold_result =
      subject.form() == Form::kInPlace && trial.native().returned() &&
      (trial.native().results[0].sizes != trial.c().tensors()[0]->sizes ||
       trial.native().results[0].dtype != trial.c().tensors()[0]->dtype);
  if (IsBeyondDevice(trial) || IsStatedLimit(trial) ||
      (!subject.is_libtorch() && subject.backend->uses_dispatcher &&
       (outcome.error_type == "NotImplementedError" || cannot_hold_result ||
        IsUndeclaredLimit(trial)))) {
    trial.unsupported = outcome.message;
    return std::nullopt;
  }
  return Refused(trial, Property::kAgreement, outcome);
}

// A result that is not written has only its geometry to be judged by.
std::optional<Failure> CheckGeometry(Trial& trial, size_t output) {
  if (!trial.subject().backend->uses_dispatcher || !trial.native().returned())
    return std::nullopt;
  const Array& got = trial.tested().results[output];
  const Array& reference = trial.native().results[output];
  const auto& strides_of = trial.semantics().strides;
  Tensor expected = Tensor::Contiguous(got.dtype, got.sizes);
  // Empty if this call leaves them open.
  const Dims stated = strides_of ? strides_of(trial.c()) : Dims();
  const bool is_stated = !stated.empty();
  expected.strides = is_stated ? stated : got.strides;
  const int64_t bytes = expected.extent() * Info(reference.dtype).bytes;
  // Strides that the caller did not give may be any that keep elements apart.
  if (got.strides == expected.strides && got.storage_bytes == bytes &&
      (is_stated || !MayOverlap(expected))) {
    return std::nullopt;
  }
  Failure failure = trial.Fail(
      Property::kAgreement, Symptom::kStrides,
      absl::StrCat(
          "the result has strides ", DimsToText(got.strides), " in ",
          got.storage_bytes, " bytes where ",
          is_stated ? DimsToText(expected.strides) : "strides with no overlap",
          " in ", bytes, " are right"));
  failure.output = output;
  failure.expected = is_stated ? expected.strides : reference.strides;
  failure.baseline = {trial.ReferenceCall(Plain(trial.c()))};
  return failure;
}

// Whether sizes come from the float64 run, which leaves dtypes unchecked.
bool GoesByWide(Trial& trial) {
  if (trial.IsOnlyDefined()) return true;
  if (HasNoClass(trial)) return false;
  // LibTorch is its own authority on dtypes, so one run of the reference will
  // do. A device is one only on those that the CPU lacks.
  const Subject& subject = trial.subject();
  const Outcome& got = trial.tested();
  return subject.is_libtorch() && !got.results.empty() &&
         !IsExact(trial, got.results[0].dtype) &&
         !(subject.is_device_kernel() && trial.native().returned()) &&
         trial.wide().returned();
}

}  // namespace

std::optional<Failure> CheckInvariants(Trial& trial, Property property) {
  if (!trial.semantics().invariants) return std::nullopt;
  const auto leaves = [&](Formula::Kind kind) -> const Outcome& {
    return kind == Formula::Kind::kTested ? trial.tested() : trial.native();
  };
  for (const auto& [description, holds] :
       trial.semantics().invariants(trial.c())) {
    const Outcome outcome = Evaluate(holds, trial.c(), leaves);
    // An index out of range, for one, makes the formula itself fail.
    if (outcome.returned() &&
        !std::ranges::contains(Dense(outcome.results[0]).integers, 0))
      continue;
    if (HasUnpromisedInput(trial.c(), trial.subject().precision)) {
      trial.inconclusive = true;
      continue;
    }
    Failure failure = trial.Fail(property, Symptom::kInvariant,
                                 "it is not true that " + description);
    failure.signature = Normalize(description);
    failure.detail = outcome.message;
    failure.argument = description;
    failure.baseline = {trial.ReferenceCall(Plain(trial.c()))};
    return failure;
  }
  return std::nullopt;
}

std::optional<Failure> CheckAgreement(Trial& trial) {
  const Outcome& got = trial.tested();
  if (!got.returned()) return CheckRefusal(trial);
  const bool by_wide = GoesByWide(trial);
  const Outcome& expected = by_wide ? trial.wide() : trial.native();
  if (!expected.returned()) {
    trial.unsupported = "the reference refuses it: " + expected.message;
    return std::nullopt;
  }
  const bool in_place = trial.subject().form() == Form::kInPlace;
  if (in_place && got.results[0].dtype != expected.results[0].dtype) {
    trial.unsupported = "an in-place kernel cannot change the dtype";
    return std::nullopt;
  }
  std::optional<Failure> failure =
      CompareMetadata(trial, Property::kAgreement, got, expected, !by_wide);
  for (size_t i = 0; !failure && i < got.results.size(); ++i) {
    if (trial.CompareOf(i) == Compare::kValues &&
        !IsPlainlyRight(trial, i, got.results[i])) {
      failure = CompareWithOracle(trial, Property::kAgreement, i,
                                  Dense(got.results[i]));
    }
    if (trial.CompareOf(i) == Compare::kUnwritten)
      failure = CheckGeometry(trial, i);
  }
  return failure ? failure : CheckInvariants(trial, Property::kAgreement);
}

}  // namespace opsieve
