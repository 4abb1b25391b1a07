#include "properties/judge.h"

#include <algorithm>
#include <utility>

#include "properties/added.h"
#include "properties/checks.h"
#include "properties/device.h"
#include "properties/jagged/judge.h"

namespace opsieve {
namespace {

// What a check needs of the case and of the kernel.
enum class Needs { kNothing, kInvalid, kValid, kResults };

struct Check {
  Property property;
  Needs needs;
  std::optional<Failure> (*run)(Trial&);
};

// Causes come before their effects, so that a bug is reported as what it is.
// `crash` has no check: the trial and the supervisor watch every run for it.
constexpr Check kChecks[] = {
    {Property::kMeta, Needs::kNothing, CheckMeta},
    {Property::kErrors, Needs::kInvalid, CheckErrors},
    {Property::kMemory, Needs::kResults, CheckAllWritten},
    {Property::kAgreement, Needs::kValid, CheckAgreement},
    {Property::kVariants, Needs::kValid, CheckVariants},
    {Property::kMemory, Needs::kResults, CheckPoisonUnread},
    {Property::kMemory, Needs::kNothing, CheckGuardPages},
    {Property::kAliasing, Needs::kResults, CheckAliasing},
    {Property::kDeterminism, Needs::kResults, CheckDeterminism},
    {Property::kLayout, Needs::kResults, CheckLayout},
    {Property::kBits, Needs::kResults, CheckBits},
    {Property::kSlices, Needs::kResults, CheckSlices},
    {Property::kGradient, Needs::kResults, CheckGradient},
    {Property::kGradient, Needs::kResults, CheckBackwardLayouts},
};

std::optional<Failure> RunAddedChecks(Trial& trial) {
  for (const auto& [property, info] : AddedProperties()) {
    if (trial.incident() || !trial.unsupported.empty()) break;
    if (!trial.subject().properties.contains(property)) continue;
    const std::string problem = info.check(trial);
    trial.checked.insert(property);
    if (problem.empty()) continue;
    Failure failure =
        trial.Fail(property, Symptom::kViolated, FirstLine(problem));
    failure.signature = Normalize(problem);
    return failure;
  }
  return std::nullopt;
}

std::optional<Failure> RunChecks(Trial& trial, Verdict& verdict) {
  const bool accepted = verdict.accepted;
  const bool has[] = {true, trial.c().expect.kind == Expect::kError, accepted,
                      accepted && trial.tested().returned()};
  for (const Check& check : kChecks) {
    if (trial.incident() || !trial.unsupported.empty()) break;
    if (!trial.subject().properties.contains(check.property) ||
        !has[static_cast<int>(check.needs)])
      continue;
    const bool earlier = std::exchange(trial.inconclusive, false);
    if (std::optional<Failure> failure = check.run(trial)) return failure;
    if (trial.inconclusive) verdict.undecided.insert(check.property);
    trial.inconclusive |= earlier;
  }
  return has[static_cast<int>(Needs::kResults)] ? RunAddedChecks(trial)
                                                : std::nullopt;
}

// A domain can limit a signature's sizes by name, which no tensor shows.
bool HasSizesOfDomain(const Subject& subject, const Case& c) {
  if (!subject.signature) return true;
  const auto variables = subject.signature->variables(c);
  return std::ranges::all_of(subject.domain.named, [&](const auto& item) {
    const auto& [name, limits] = item;
    const auto* size = variables.contains(name)
                           ? std::get_if<int64_t>(&variables.at(name))
                           : nullptr;
    return size == nullptr ||
           (limits.size.contains(*size) && *size % limits.multiple == 0);
  });
}

}  // namespace

Verdict Judge(const Subject& subject, const Bench& bench, const Case& c,
              bool thorough) {
  if (const absl::Status admitted = subject.Admits(c); !admitted.ok())
    return {.unsupported = std::string(admitted.message())};
  if (TakesJagged(*subject.backend))
    return jagged::Judge(subject, bench, c, thorough);
  Trial trial(subject, bench, c, thorough);
  const Outcome& tested = trial.tested();
  const bool valid = c.expect.kind == Expect::kResult;
  Verdict verdict = {.accepted =
                         valid && !trial.incident() && trial.Accepted()};
  if (tested.kind == Outcome::Kind::kUnsupported) {
    // Running out of memory is a clean answer to an absurd size.
    if (valid || tested.error_type.empty()) trial.unsupported = tested.message;
  } else {
    verdict.failure = RunChecks(trial, verdict);
    verdict.checked = trial.checked;
  }
  if (trial.incident()) verdict.failure = std::move(trial.incident());
  verdict.kernels = tested.kernels;
  verdict.ends_worker = trial.lost_device();
  if (verdict.failure && IsFaultOfFallback(trial)) {
    verdict.failure.reset();
    trial.unsupported = "it falls back to a CPU kernel that fails on it too";
  }
  if (verdict.failure) return verdict;
  if (valid && trial.unsupported.empty() && !trial.rightly_refused &&
      !(verdict.accepted && tested.returned())) {
    trial.unsupported = verdict.accepted ? tested.message
                                         : "the reference refuses it: " +
                                               trial.functional().message;
  }
  verdict.inconclusive = trial.inconclusive;
  verdict.unsupported = FirstLine(trial.unsupported);
  return verdict;
}

std::string ReferenceObjection(const Subject& subject, const Bench& bench,
                               const Case& c) {
  if (const absl::Status admitted = subject.Admits(c); !admitted.ok())
    return std::string(admitted.message());
  if (!HasSizesOfDomain(subject, c)) return "it is outside the domain";
  if (TakesJagged(*subject.backend))
    return jagged::ReferenceObjection(subject, bench, c);
  if (c.expect.kind == Expect::kAnything) return "";
  Trial trial(subject, bench, c, /*thorough=*/false);
  const Outcome& outcome = trial.native();
  // An internal error may be the very failure that is being shrunk.
  const bool as_expected =
      c.expect.kind == Expect::kError
          ? RaisedAsExpected(outcome, c.expect)
          : outcome.returned() || outcome.kind == Outcome::Kind::kBroken;
  if (as_expected) return "";
  return outcome.message.empty() ? "the reference accepts it" : outcome.message;
}

}  // namespace opsieve
