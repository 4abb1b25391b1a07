#include "engine/campaign/schedule.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/campaign/workload.h"

namespace opsieve {

// The weight grows with the square of the time, since what any first case
// reaches says little of what is left.
void Gains::Add(int64_t blocks, absl::Duration spent) {
  const double weight = std::pow(absl::ToDoubleSeconds(spent), 2);
  Add({static_cast<double>(blocks) * weight, spent});
}

void Gains::Add(const Gains& other) {
  weighted += other.weighted;
  last = std::max(last, other.last);
}

double Gains::Rate(absl::Duration spent) const {
  if (weighted == 0 || spent > 3 * last) return 0;
  const double seconds = absl::ToDoubleSeconds(spent);
  return 3 * weighted / (seconds * seconds * seconds);
}

Job* NextJob(std::vector<Job>& jobs, const Workload& workload) {
  absl::Duration total;
  for (const Job& job : jobs) total += job.spent;
  const absl::Duration least_share = total / (3 * std::ssize(jobs));
  const auto rank = [&](const Job& job) {
    const bool owed = job.spent <= least_share;
    return std::tuple(job.workers, !owed, owed ? 0 : -job.gains.Rate(job.spent),
                      job.spent);
  };
  Job* next = nullptr;
  decltype(rank(*next)) best;
  for (Job& job : jobs) {
    if (!job.incidents.empty()) continue;
    const auto own = rank(job);
    if ((next == nullptr || own < best) && workload.Wants(job))
      std::tie(next, best) = std::pair(&job, own);
  }
  return next;
}

}  // namespace opsieve
