// variants: out= and in-place forms give what the functional form does.

#include <algorithm>

#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/coarse.h"
#include "properties/compare.h"
#include "properties/device.h"

namespace opsieve {
namespace {

// The tensor that is to hold the first result, if it is not made to measure.
std::optional<Tensor> Misfit(Trial& trial) {
  const Outcome& expected = trial.functional();
  if (expected.results.empty()) return std::nullopt;
  // The in-place form of a view changes its tensor's sizes, so any will fit.
  if (!trial.subject().reference->viewed.empty()) return std::nullopt;
  const Array& result = expected.results[0];
  Tensor holder =
      trial.subject().form() == Form::kInPlace
          ? *trial.c().tensors()[0]
          : Tensor::Contiguous(trial.c().out.dtype.value_or(result.dtype),
                               result.sizes);
  if (holder.dtype == result.dtype && holder.sizes == result.sizes)
    return std::nullopt;
  return holder;
}

Dense CastTo(DType dtype, Dense values) {
  for (double& part : values.parts)
    part = AsDouble(Cast(part, Info(dtype).part));
  values.dtype = dtype;
  return values;
}

// The functional form runs on the CPU, whose errors are not a device's.
std::optional<Failure> CompareForms(Trial& trial, size_t output,
                                    const Dense& got, const Array& expected) {
  return trial.subject().backend->on_device
             ? CompareWithOracle(trial, Property::kVariants, output, got)
             : CompareValues(trial, Property::kVariants, output, got,
                             Dense(expected));
}

// Some operators compute in the dtype of `out` and some cast to it, so values
// are only as accurate as the coarser dtype, and only comparable within a kind.
std::optional<Failure> CompareAcrossDTypes(Trial& trial, size_t output,
                                           const Array& got,
                                           const Array& expected) {
  const bool same_kind = IsInexact(got.dtype) && IsInexact(expected.dtype) &&
                         IsComplex(got.dtype) == IsComplex(expected.dtype);
  const DTypeInfo& mine = Info(got.dtype);
  const DTypeInfo& theirs = Info(expected.dtype);
  if (!same_kind || mine.roundoff > theirs.roundoff ||
      mine.largest < theirs.largest)
    return std::nullopt;
  return CompareForms(trial, output, CastTo(expected.dtype, Dense(got)),
                      expected);
}

}  // namespace

std::optional<Failure> CheckVariants(Trial& trial) {
  const Outcome& got = trial.tested();
  const Outcome& expected = trial.functional();
  if (!expected.returned()) {
    trial.unsupported = "the functional form refuses it: " + expected.message;
    return std::nullopt;
  }
  const bool fits = !Misfit(trial);
  if (!got.returned()) {
    if (!fits) {
      trial.rightly_refused = true;
      return std::nullopt;
    }
    if (IsBeyondDevice(trial) || IsStatedLimit(trial)) {
      trial.unsupported = got.message;
      return std::nullopt;
    }
    return Refused(trial, Property::kVariants, got);
  }
  std::optional<Failure> failure =
      CompareMetadata(trial, Property::kVariants, got, expected, fits);
  for (size_t i = 0; !failure && i < got.results.size(); ++i) {
    if (trial.CompareOf(i) != Compare::kValues) continue;
    const Array& a = got.results[i];
    const Array& b = expected.results[i];
    failure = a.dtype == b.dtype ? CompareForms(trial, i, Dense(a), b)
                                 : CompareAcrossDTypes(trial, i, a, b);
  }
  if (failure && !failure->baseline)
    failure->baseline = {trial.ReferenceCall(trial.c())};
  return failure || !fits ? failure
                          : CheckInvariants(trial, Property::kVariants);
}

}  // namespace opsieve
