#include "engine/campaign/redraws.h"

#include <algorithm>
#include <utility>

#include "backends/stand_in.h"
#include "core/case_json.h"

namespace opsieve {
namespace {

constexpr int kRedraws = 63;
// A choice does not say what it is for, so this tries them at random.
constexpr int kTries = 200;

Json WithoutValues(Case c) {
  for (Tensor* tensor : c.tensors()) {
    tensor->fill = {};
    tensor->values.clear();
    tensor->overrides.clear();
  }
  return ToJson(c);
}

bool IsWorthRedrawing(const Case& c) {
  constexpr int64_t kCheap = 4096;
  const auto tensors = c.tensors();
  const auto has_more_than = [&](int64_t numel) {
    return std::ranges::any_of(
        tensors, [&](const Tensor* tensor) { return tensor->numel() > numel; });
  };
  return has_more_than(0) && !has_more_than(kCheap);
}

}  // namespace

void Redraws::After(const Sample& sample, const Verdict& verdict) {
  const bool goes_on = CompilesEachCall(*unit_.subject.backend) &&
                       verdict.accepted && verdict.unsupported.empty() &&
                       drawn_ < kRedraws && IsWorthRedrawing(sample.c);
  last_ = goes_on ? std::optional(sample) : std::nullopt;
}

std::optional<Sample> Redraws::Next(Random& random) {
  if (const std::optional<Sample> last = std::exchange(last_, std::nullopt)) {
    const Json whole = ToJson(last->c);
    const Json call = WithoutValues(last->c);
    for (int i = 0; i < kTries; ++i) {
      std::vector<Choice> choices = last->tape->choices;
      choices.erase(choices.begin() + random.Between(0, choices.size() - 1));
      std::optional<Sample> next = unit_.Draw(choices, random.Bits());
      if (!next || WithoutValues(next->c) != call || ToJson(next->c) == whole)
        continue;
      ++drawn_;
      return next;
    }
  }
  drawn_ = 0;
  return std::nullopt;
}

}  // namespace opsieve
