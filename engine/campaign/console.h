// Shows a campaign as it runs, and saves what it finds.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_CONSOLE_H_
#define OPSIEVE_ENGINE_CAMPAIGN_CONSOLE_H_

#include <memory>
#include <string>
#include <string_view>

#include "engine/campaign/campaign.h"
#include "engine/folder/out_folder.h"
#include "engine/reports/timeline.h"

namespace indicators {
class ProgressBar;
}

namespace opsieve {

// Results go to standard output. Progress goes to standard error: a bar on a
// terminal, and now and then a line in a log.
class Console : public Listener {
 public:
  // `out` may be null.
  Console(const Ledger& ledger, const OutFolder* out);
  ~Console() override;

  void Print(std::string_view text);
  const Timeline& timeline() const { return timeline_; }

  void OnProgress(double fraction, int64_t cases, size_t in_triage) override;
  absl::Status OnFinding(const Entry& entry) override;
  void OnFailingFile(const std::string& source, const Entry& entry) override;
  absl::Status OnUnconfirmed(const Incident& incident) override;

 private:
  const Ledger& ledger_;
  const OutFolder* out_;
  std::unique_ptr<indicators::ProgressBar> bar_;  // Null in a log.
  absl::Duration start_;
  absl::Duration last_line_;
  Timeline timeline_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_CONSOLE_H_
