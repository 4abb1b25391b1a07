#include "engine/tally.h"

#include <algorithm>

namespace opsieve {

void Tally::Add(const Case& c, const Verdict& verdict) {
  // An internal error says nothing of whether the case is valid.
  const bool crashed = verdict.failure && !verdict.accepted;
  meant_valid += c.expect.kind == Expect::kResult && !crashed;
  accepted += verdict.accepted;
  judged += verdict.accepted && verdict.unsupported.empty();
  inconclusive += verdict.inconclusive;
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
