#include "engine/workers/worker.h"

#include <algorithm>

#include "core/failure_json.h"
#include "core/random.h"

namespace opsieve {
namespace {

// A thorough case takes guard pages and threads, and ten times as long.
constexpr uint64_t kCasesPerThoroughOne = 64;

}  // namespace

Worker::Worker(const Unit& unit, Workbench& workbench, const Relevant* relevant,
               const BackOff& back_off, const Tally& earlier)
    : unit_(unit),
      workbench_(workbench),
      relevant_(relevant),
      back_off_(back_off),
      earlier_(earlier) {
  if (back_off.empty()) return;
  workbench.bench.is_fatal = [this](const Case& twin) {
    return ShouldAvoid(twin);
  };
}

bool Worker::ShouldAvoid(const Case& c) const {
  return std::ranges::any_of(back_off_, [&](const auto& item) {
    return slot().cursor < item.second && item.first->MayBeFatalTo(c);
  });
}

// Each worker that a kind of case costs must be earned by four times as many
// other cases as the last, up to about half a minute's worth.
bool Worker::HasCostEnough(const Case& c) const {
  const int64_t losses = earlier_.Losses(c);
  if (losses == 0 || relevant_ == nullptr) return false;
  return slot().cursor < (losses <= 5 ? 64 << 2 * losses : (losses - 4) << 16);
}

Verdict Worker::Check(const Case& c, bool thorough) {
  Slot& shared = slot();
  if (ShouldAvoid(c) || HasCostEnough(c)) {
    ++shared.tally.avoided;
    return {};
  }
  ++shared.tally.cases;
  // Absurd arguments are the likeliest to send a read astray.
  const uint64_t period = c.expect.kind == Expect::kResult
                              ? kCasesPerThoroughOne
                              : kCasesPerThoroughOne / 4;
  Verdict verdict = Judge(unit_.subject, workbench_.bench, c,
                          thorough || Mix(shared.cursor) % period == 0);
  shared.tally.Add(c, verdict);
  if (!verdict.failure && verdict.ends_worker) Leave();
  if (!verdict.failure) return verdict;
  const Failure& failure = *verdict.failure;
  const std::optional<size_t> match =
      relevant_ ? relevant_->Match(failure, c) : std::nullopt;
  if (match && *match < Slot::kMaxFindings && !verdict.ends_worker &&
      !kFatalSymptoms.contains(failure.symptom)) {
    // The first is described, for the summary.
    if (shared.repeats[*match]++ == 0) {
      workbench_.channel.Send(
          {{"repeat", *match}, {"failure", ToJson(WithoutEvidence(failure))}});
    }
    return verdict;
  }
  workbench_.channel.Send({{"failure", ToJson(failure)}});
  Leave();
}

}  // namespace opsieve
