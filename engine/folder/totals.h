// What all the `fuzz` runs of an output folder add up to. It is kept in
// campaign.json, with a part for each run that is still going.

#ifndef OPSIEVE_ENGINE_FOLDER_TOTALS_H_
#define OPSIEVE_ENGINE_FOLDER_TOTALS_H_

#include <set>
#include <string>

#include "engine/folder/out_folder.h"

namespace opsieve {

class Totals {
 public:
  // Joins the folder's campaign, from which the `dropped` findings go.
  static absl::StatusOr<Totals> Join(const OutFolder& out,
                                     const std::set<std::string>& dropped);

  // Each takes this run's summary, and writes the whole campaign's. The pages
  // follow now and then, and at the end.
  absl::Status Checkpoint(const Json& own);
  absl::StatusOr<Json> Leave(const Json& own);

 private:
  Totals(const OutFolder& out, Scratch presence);

  absl::StatusOr<Json> Save(const Json& own, bool leaves);

  const OutFolder& out_;
  Scratch presence_;  // By which others tell that this run is still going.
  absl::Duration next_pages_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_TOTALS_H_
