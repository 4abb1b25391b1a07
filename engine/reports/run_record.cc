#include "engine/reports/run_record.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"

namespace opsieve {

RunRecord::RunRecord(const Selection& selection) {
  std::random_device random;
  fixed_ = {{"id", absl::StrFormat("%08x%08x", random(), random())},
            {"started", absl::ToUnixSeconds(absl::Now())}};
  if (selection.shards > 1)
    fixed_.update({{"shard", selection.shard}, {"shards", selection.shards}});
}

Json RunRecord::SoFar(const Json& summary, const Timeline& timeline) const {
  const auto findings = static_cast<int>(std::ranges::count_if(
      summary["findings"],
      [](const Json& finding) { return finding["status"] == "new"; }));
  Json run = fixed_;
  run.update({{"finished", false},
              {"seconds", summary["seconds"]},
              {"cases", summary["cases"]},
              {"timeline", timeline.ToJson({summary["seconds"],
                                            summary["cases"], findings})}});
  for (const Json& coverage : summary["coverage"]) {
    if (!coverage.contains("over_time")) continue;
    run["coverage"].push_back({{"backend", coverage["backend"]},
                               {"over_time", coverage["over_time"]}});
  }
  return run;
}

Json RunRecord::Finished(const Json& summary, const Timeline& timeline,
                         const absl::Status& status) const {
  Json run = SoFar(summary, timeline);
  run["finished"] = true;
  if (!status.ok()) run["error"] = status.message();
  return run;
}

}  // namespace opsieve
