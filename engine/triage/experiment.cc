#include "engine/triage/experiment.h"

#include "core/case_json.h"
#include "core/random.h"

namespace opsieve {

Shows Experiment::Try(const Case& c, Origin origin) {
  if (exhausted() || !Validate(c).ok()) return Shows::kNeither;
  const auto [entry, is_new] = seen_.try_emplace(HashText(Compact(ToJson(c))));
  if (!is_new) return entry->second;
  entry->second = test_(c, origin);
  failures_left_ -= entry->second == Shows::kFailure;
  // A large case takes the time of many small ones.
  constexpr int64_t kElementsPerRun = 8192;
  --runs_left_;
  for (const Tensor* tensor : c.tensors())
    runs_left_ -= std::min<int64_t>(tensor->numel() / kElementsPerRun, 16);
  return entry->second;
}

}  // namespace opsieve
