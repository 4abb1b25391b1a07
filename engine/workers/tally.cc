#include "engine/workers/tally.h"

#include <algorithm>
#include <bit>

#include "core/random.h"

namespace opsieve {
namespace {

uint64_t KindOf(const Case& c) {
  return Mix(HashText(c.expect.cause), static_cast<uint64_t>(c.expect.kind));
}

}  // namespace

int Tally::Losses(const Case& c) const {
  if (losses[0].count == 0) return 0;
  const auto loss = std::ranges::find(losses, KindOf(c), &Loss::kind);
  return loss == losses.end() ? 0 : loss->count;
}

void Tally::AddLoss(const Loss& loss) {
  const auto own = std::ranges::find_if(losses, [&](const Loss& other) {
    return other.count == 0 || other.kind == loss.kind;
  });
  if (own != losses.end()) *own = {loss.kind, own->count + loss.count};
}

void Tally::AddChecks(const Verdict& verdict) {
  if (const std::optional<Failure>& failure = verdict.failure) {
    checks[static_cast<int>(failure->property)].failed +=
        failure->stage != Stage::kReference;
    return;
  }
  if (!verdict.unsupported.empty()) return;
  const Properties held =
      verdict.checked | verdict.undecided | Properties{Property::kCrash};
  for (uint32_t bits = held.bits(); bits != 0; bits &= bits - 1) {
    const int i = std::countr_zero(bits);
    ++(verdict.undecided.contains(static_cast<Property>(i))
           ? checks[i].inconclusive
           : checks[i].passed);
  }
}

void Tally::Add(const Case& c, const Verdict& verdict) {
  AddChecks(verdict);
  // An internal error says nothing of whether the case is valid.
  const bool crashed = verdict.failure && !verdict.accepted;
  meant_valid += c.expect.kind == Expect::kResult && !crashed;
  accepted += verdict.accepted;
  const bool was_judged = verdict.accepted && verdict.unsupported.empty();
  judged += was_judged;
  inconclusive += verdict.inconclusive;
  on_device += was_judged && verdict.kernels.device;
  fell_back += was_judged && verdict.kernels.cpu;
  if (verdict.ends_worker && !verdict.failure) AddLoss({KindOf(c), 1});
  if (verdict.unsupported.empty()) return;
  ++unsupported;
  AddReason(verdict.unsupported, 1);
}

void Tally::Add(const Tally& other) {
  cases += other.cases;
  meant_valid += other.meant_valid;
  accepted += other.accepted;
  judged += other.judged;
  inconclusive += other.inconclusive;
  unsupported += other.unsupported;
  avoided += other.avoided;
  on_device += other.on_device;
  fell_back += other.fell_back;
  for (size_t i = 0; i < checks.size(); ++i) {
    checks[i].passed += other.checks[i].passed;
    checks[i].inconclusive += other.checks[i].inconclusive;
    checks[i].failed += other.checks[i].failed;
  }
  for (const Loss& loss : other.losses) {
    if (loss.count > 0) AddLoss(loss);
  }
  for (const Reason& reason : other.reasons) {
    if (reason.count > 0) AddReason(reason.text.data(), reason.count);
  }
}

void Tally::AddReason(std::string_view text, int64_t count) {
  // Messages mostly differ in the sizes or dtypes that they end on.
  const std::string_view start = text.substr(
      0, std::min(text.find_first_of("0123456789"), text.size() * 3 / 4));
  const auto reason = std::ranges::find_if(reasons, [&](const Reason& r) {
    return r.count == 0 ||
           std::string_view(r.text.data()).starts_with(start.substr(0, 60));
  });
  if (reason == reasons.end()) return;
  if (reason->count == 0)
    text.copy(reason->text.data(), reason->text.size() - 1);
  reason->count += count;
}

}  // namespace opsieve
