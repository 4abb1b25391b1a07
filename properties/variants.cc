// variants: out= and in-place forms give what the functional form does.

#include <algorithm>

#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/coarse.h"
#include "properties/compare.h"
#include "properties/device.h"

namespace opsieve {
namespace {

// Whether each tensor that is given to hold a result is made to measure.
bool HoldersFit(Trial& trial) {
  const auto& results = trial.functional().results;
  // The in-place form of a view changes its tensor's sizes, so any will fit.
  if (results.empty() || !trial.subject().reference->viewed.empty())
    return true;
  const Case& c = trial.c();
  if (trial.subject().form() != Form::kInPlace)
    return c.out.dtype.value_or(results[0].dtype) == results[0].dtype;
  const auto* list = std::get_if<Tensors>(&c.args[0].value);
  const auto holders = c.tensors();
  for (size_t i = 0; i < std::min(list ? list->size() : 1, results.size());
       ++i) {
    if (holders[i]->dtype != results[i].dtype ||
        holders[i]->sizes != results[i].sizes)
      return false;
  }
  return true;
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
  const bool fits = HoldersFit(trial);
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
  // A factory computes in the dtype of `out`, and may count its steps in it.
  if (!fits && HasNoClass(trial) && trial.c().tensors().empty())
    return std::nullopt;
  std::optional<Failure> failure =
      CompareMetadata(trial, Property::kVariants, got, expected, fits);
  for (size_t i = 0; !failure && i < got.results.size(); ++i) {
    if (trial.CompareOf(i) != Compare::kValues) continue;
    const Array& a = got.results[i];
    const Array& b = expected.results[i];
    if (!trial.subject().backend->on_device && AreEqual(a, b)) continue;
    failure = a.dtype == b.dtype ? CompareForms(trial, i, Dense(a), b)
                                 : CompareAcrossDTypes(trial, i, a, b);
  }
  if (failure && !failure->baseline)
    failure->baseline = {trial.ReferenceCall(trial.c())};
  return failure || !fits ? failure
                          : CheckInvariants(trial, Property::kVariants);
}

}  // namespace opsieve
