#include "engine/triage/same_bug.h"

#include <algorithm>

#include "re2/re2.h"

namespace opsieve {
namespace {

using enum Symptom;

// What a wrong address can lead to.
constexpr Symptoms kMisaddressed = {kValues,      kInvariant,  kUnwritten,
                                    kReadsPoison, kStrayWrite, kStrayRead,
                                    kInputChanged};

// Whether `effect` is what comes of a check that `cause` shows to be missing.
bool FollowsFromMissingCheck(const Diagnosis& cause, const Diagnosis& effect) {
  return cause.failure.symptom == kAccepted && !effect.refusal.empty() &&
         RE2::PartialMatch(effect.refusal, cause.c.expect.pattern);
}

bool Explains(const Manifestation& cause, const Manifestation& effect) {
  return cause.finding.Causes(effect.diagnosis->failure, effect.diagnosis->c) ||
         FollowsFromMissingCheck(*cause.diagnosis, *effect.diagnosis);
}

// Those that both need, if one needs no more than the other does.
std::optional<std::set<std::string>> SharedCauses(const Explanation& a,
                                                  const Explanation& b) {
  const auto& [fewer, more] = std::minmax(
      a.causes, b.causes, [](auto& x, auto& y) { return x.size() < y.size(); });
  if (!std::ranges::includes(more, fewer) || (fewer.empty() && !more.empty()))
    return std::nullopt;
  return fewer;
}

}  // namespace

bool IsSameBug(const Manifestation& a, const Manifestation& b) {
  if (Explains(a, b) || Explains(b, a)) return true;
  const Diagnosis& x = *a.diagnosis;
  const Diagnosis& y = *b.diagnosis;
  const bool same_failure = SameFailure(x.failure, y.failure);
  if (!x.explanation || !y.explanation)
    return same_failure && x.flaky() == y.flaky();
  // One crash site or one message, reached by different bad arguments.
  if (same_failure && !x.failure.signature.empty() &&
      x.c.expect.kind != Expect::kResult &&
      y.c.expect.kind != Expect::kResult) {
    return true;
  }
  const auto causes = SharedCauses(*x.explanation, *y.explanation);
  if (!causes) return false;
  if (same_failure) return true;
  // Several properties compare values, and each of them sees wrong ones.
  if (x.failure.symptom == kValues && y.failure.symptom == kValues &&
      !causes->empty())
    return true;
  return kMisaddressed.contains(x.failure.symptom) &&
         kMisaddressed.contains(y.failure.symptom) &&
         (causes->contains("layout") || causes->contains("out"));
}

}  // namespace opsieve
