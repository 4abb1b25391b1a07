// One of a summary's "runs": when it was, how it ended, and how it went.

#ifndef OPSIEVE_ENGINE_REPORTS_RUN_RECORD_H_
#define OPSIEVE_ENGINE_REPORTS_RUN_RECORD_H_

#include "engine/reports/timeline.h"
#include "engine/selection/selection.h"

namespace opsieve {

class RunRecord {
 public:
  // The run starts now.
  explicit RunRecord(const Selection& selection);

  // `summary` is of this run alone, with its "coverage".
  Json SoFar(const Json& summary, const Timeline& timeline) const;
  Json Finished(const Json& summary, const Timeline& timeline,
                const absl::Status& status) const;

 private:
  Json fixed_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_RUN_RECORD_H_
