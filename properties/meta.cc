// meta: a kernel that sees no values agrees with the CPU's on sizes, dtypes,
// strides and refusals.

#include "core/case_text.h"
#include "properties/checks.h"
#include "properties/compare.h"

namespace opsieve {
namespace {

// Such as an index that is out of range, which no meta kernel can see.
bool IsRefusedForItsValues(Trial& trial) {
  for (const Regime regime :
       {Regime::kZeros, Regime::kOnes, Regime::kSequence}) {
    Case other = trial.ReferenceCall(trial.c());
    for (Tensor* tensor : other.tensors()) {
      tensor->values.clear();
      tensor->overrides.clear();
      tensor->fill = {regime};
    }
    if (trial.RunReference(other, /*wide=*/false).returned()) return true;
  }
  return false;
}

std::optional<Failure> CheckRefusesToo(Trial& trial, const Outcome& eager) {
  const Expectation& expect = trial.c().expect;
  if (expect.kind != Expect::kError) {
    trial.unsupported = "the reference refuses it: " + eager.message;
    return std::nullopt;
  }
  if (!trial.tested().returned() || expect.libtorch_only ||
      IsRefusedForItsValues(trial))
    return std::nullopt;
  return AcceptedInvalid(trial, Property::kMeta);
}

std::optional<Failure> CheckStrides(Trial& trial, size_t output,
                                    const Array& eager) {
  const Array& got = trial.tested().results[output];
  if (got.numel() == 0 || trial.CompareOf(output) == Compare::kNothing)
    return std::nullopt;
  // The stride of a dim with one entry leads nowhere.
  Dims expected = got.strides;
  for (size_t d = 0; d < expected.size(); ++d) {
    if (got.sizes[d] > 1) expected[d] = eager.strides[d];
  }
  if (expected == got.strides) return std::nullopt;
  Failure failure = trial.Fail(
      Property::kMeta, Symptom::kStrides,
      absl::StrCat(output == 0 ? "the result" : absl::StrCat("result ", output),
                   " has strides ", DimsToText(got.strides),
                   " where the CPU's kernel gives ",
                   DimsToText(eager.strides)));
  failure.output = output;
  failure.expected = expected;
  failure.baseline = {trial.TestedCall(trial.c())};
  failure.baseline->call.backend = kReferenceBackend;
  return failure;
}

}  // namespace

std::optional<Failure> CheckMeta(Trial& trial) {
  const Outcome& got = trial.tested();
  const Outcome eager = trial.RunOnCpu();
  if (!eager.returned()) return CheckRefusesToo(trial, eager);
  if (trial.c().expect.kind != Expect::kResult) return std::nullopt;
  if (!got.returned()) return Refused(trial, Property::kMeta, got);
  std::optional<Failure> failure =
      CompareMetadata(trial, Property::kMeta, got, eager);
  for (size_t i = 0; !failure && i < got.results.size(); ++i)
    failure = CheckStrides(trial, i, eager.results[i]);
  return failure;
}

}  // namespace opsieve
