// Which operator gets the next worker.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_SCHEDULE_H_
#define OPSIEVE_ENGINE_CAMPAIGN_SCHEDULE_H_

#include <cstdint>
#include <vector>

#include "absl/time/time.h"

namespace opsieve {

struct Job;
class Workload;

// The new blocks that an operator has reached, by how much time it had had.
struct Gains {
  void Add(int64_t blocks, absl::Duration spent);
  void Add(const Gains& other);
  // New blocks a second, of late. 0 once it has long had none.
  double Rate(absl::Duration spent) const;

  double weighted = 0;
  absl::Duration last;
};

// Each job has a turn first, and then at least a third of an equal share. The
// rest goes where blocks come fastest, or equally if none come. Null if no job
// can take a worker now.
Job* NextJob(std::vector<Job>& jobs, const Workload& workload);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_SCHEDULE_H_
