#include "properties/jagged/judge.h"

#include <algorithm>
#include <utility>

#include "properties/checks.h"
#include "properties/compare.h"
#include "properties/jagged/checks.h"
#include "properties/jagged/dense_fault.h"

namespace opsieve::jagged {
namespace {

constexpr std::string_view kNoJaggedCall =
    "it has no jagged tensor where the operator takes one";

bool Wants(const Trial& trial, Property property) {
  return trial.subject().properties.contains(property);
}

// Both properties ask that a jagged result is the per-component one.
std::optional<Failure> CheckResults(Trial& trial, Reference& reference) {
  for (const Property property : {Property::kAgreement, Property::kSlices}) {
    if (Wants(trial, property)) trial.checked.insert(property);
  }
  std::optional<Failure> failure =
      trial.tested().returned()
          ? CheckComponents(trial, reference)
          : Refused(trial, Property::kAgreement, trial.tested());
  if (!failure || Wants(trial, Property::kAgreement)) return failure;
  if (Wants(trial, Property::kSlices)) {
    failure->property = Property::kSlices;
    return failure;
  }
  trial.unsupported = "its results are wrong, so nothing else can be checked";
  return std::nullopt;
}

std::optional<Failure> CheckViews(Trial& trial) {
  trial.checked.insert(Property::kAliasing);
  Outcome arrays = trial.tested();
  arrays.results.pop_back();
  return CheckAliasing(Replay(trial, trial.c()).With(std::move(arrays)));
}

bool Differ(const Outcome& a, const Outcome& b) {
  if (!b.returned()) return false;
  for (size_t i = 0; i < std::min(a.results.size(), b.results.size()); ++i) {
    if (a.results[i].sizes != b.results[i].sizes ||
        a.results[i].dtype != b.results[i].dtype ||
        !Differences(Dense(a.results[i]), Dense(b.results[i])).empty())
      return true;
  }
  return false;
}

// A run in Python costs as much as all else, so only a sample takes these.
std::optional<Failure> CheckSecondRun(Trial& trial) {
  const bool memory = Wants(trial, Property::kMemory);
  if (!trial.thorough() || !(memory || Wants(trial, Property::kDeterminism)))
    return std::nullopt;
  for (const Property property : {Property::kMemory, Property::kDeterminism}) {
    if (Wants(trial, property)) trial.checked.insert(property);
  }
  if (Wants(trial, Property::kDeterminism) &&
      Differ(trial.tested(), trial.RunTested(trial.c()))) {
    return trial.Fail(Property::kDeterminism, Symptom::kUnrepeatable,
                      "two runs give different results");
  }
  if (!memory || !Differ(trial.tested(),
                         trial.RunTested(trial.c(), {.poison = kFinitePoison,
                                                     .guard_pages = true}))) {
    return std::nullopt;
  }
  return trial.Fail(Property::kMemory, Symptom::kReadsPoison,
                    "the result depends on memory that nothing wrote");
}

std::optional<Failure> CheckValid(Trial& trial, Reference& reference,
                                  Properties& undecided) {
  const auto goes_on = [&] {
    return !trial.incident() && trial.unsupported.empty();
  };
  std::optional<Failure> failure = CheckResults(trial, reference);
  if (std::exchange(trial.inconclusive, false)) undecided = trial.checked;
  if (!failure && goes_on() && Wants(trial, Property::kAliasing))
    failure = CheckViews(trial);
  if (!failure && goes_on()) failure = CheckSecondRun(trial);
  if (!failure && goes_on() && Wants(trial, Property::kGradient))
    failure = CheckBackward(trial, reference);
  if (trial.inconclusive) undecided.insert(Property::kGradient);
  trial.inconclusive = !undecided.empty();
  return failure;
}

// Any refusal will do. So will the right result, where the call has a meaning
// and only the layout's limits make it an error.
std::optional<Failure> CheckInvalid(Trial& trial, Reference& reference) {
  const Expectation& expect = trial.c().expect;
  if (expect.libtorch_only || !Wants(trial, Property::kErrors))
    return std::nullopt;
  trial.checked.insert(Property::kErrors);
  if (!trial.tested().returned()) return std::nullopt;
  if (!reference.refusal() && !IsRule(expect.cause)) {
    trial.unsupported = "the components do not break the rule";
    return std::nullopt;
  }
  if (!reference.refusal() && !CheckComponents(trial, reference))
    return std::nullopt;
  return AcceptedInvalid(trial, Property::kErrors);
}

}  // namespace

Verdict Judge(const Subject& subject, const Bench& bench, const Case& c,
              bool thorough) {
  const Kind& kind = *subject.jagged_kind;
  if (!kind.Takes(c)) return {.unsupported = std::string(kNoJaggedCall)};
  Trial trial(subject, bench, c, thorough);
  // It goes first, so that a dense kernel's crash is not the nested tensor's.
  Reference reference(trial);
  if (!trial.incident()) RunDenseOnHoles(trial, reference);
  if (trial.incident()) return {.failure = std::move(trial.incident())};
  const Outcome& tested = trial.tested();
  const bool valid = c.expect.kind == Expect::kResult;
  Verdict verdict = {.accepted = valid && !reference.refusal()};
  if (c.expect.kind == Expect::kError) {
    verdict.failure = CheckInvalid(trial, reference);
  } else if (valid && reference.refusal()) {
    trial.unsupported =
        "the reference refuses it: " + reference.refusal()->message;
  } else if (valid && tested.kind == Outcome::Kind::kUnsupported) {
    trial.unsupported = Normalize(tested.message);
  } else if (valid && !kind.BrokenRule(c).empty() && !tested.returned()) {
    trial.unsupported = absl::StrCat("it breaks the rule ", kind.BrokenRule(c));
  } else if (valid && !tested.returned() &&
             DenseRefusesLayout(trial, reference)) {
    trial.unsupported = "the dense operator refuses this layout too";
  } else if (valid && !trial.incident()) {
    verdict.failure = CheckValid(trial, reference, verdict.undecided);
  }
  if (trial.incident()) verdict.failure = std::move(trial.incident());
  verdict.checked = trial.checked;
  if (verdict.failure) return verdict;
  verdict.inconclusive = trial.inconclusive;
  verdict.unsupported = FirstLine(trial.unsupported);
  return verdict;
}

std::string ReferenceObjection(const Subject& subject, const Bench& bench,
                               const Case& c) {
  const Kind& kind = *subject.jagged_kind;
  if (!kind.Takes(c)) return std::string(kNoJaggedCall);
  if (c.expect.kind == Expect::kAnything) return "";
  const std::string_view broken = kind.BrokenRule(c);
  if (IsRule(c.expect.cause)) {
    const bool could_stack =
        broken == kBatchDim && !IsUneven(*FirstJagged(c)->jagged);
    return broken == c.expect.cause && !could_stack ? "" : "it keeps the rule";
  }
  if (!broken.empty()) return absl::StrCat("it breaks the rule ", broken);
  Trial trial(subject, bench, c, /*thorough=*/false);
  const Reference reference(trial);
  const Outcome* refusal = reference.refusal();
  if (c.expect.kind == Expect::kResult) return refusal ? refusal->message : "";
  return refusal && RaisedAsExpected(*refusal, c.expect)
             ? ""
             : "the reference does not raise as expected";
}

std::string WhyNot(Property property, const Subject& subject) {
  using enum Property;
  if (property == kAliasing && !subject.backend->has_views)
    return "its inputs are copies";
  if (property == kLayout) return "agreement holds every form to one reference";
  const Properties checked = {kAgreement, kErrors,      kCrash,    kMemory,
                              kAliasing,  kDeterminism, kGradient, kSlices};
  return checked.contains(property) ? "" : "it is not for nested tensors";
}

}  // namespace opsieve::jagged
