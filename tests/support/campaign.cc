#include "tests/support/campaign.h"

#include "engine/campaign/campaign.h"
#include "engine/reports/report.h"
#include "gtest/gtest.h"

namespace opsieve::test {
namespace {

class Silence : public Listener {
  void OnProgress(double, int64_t, size_t) override {}
  absl::Status OnFinding(const Entry&) override { return absl::OkStatus(); }
  void OnFailingFile(const std::string&, const Entry&) override {}
  absl::Status OnUnconfirmed(const Incident&) override {
    return absl::OkStatus();
  }
};

}  // namespace

CampaignResult RunCampaign(const Unit& unit, const Workload& workload) {
  Ledger ledger;
  EXPECT_EQ(ledger.LoadKnown(CorpusFolder() / "known"), absl::OkStatus());
  const std::vector<Unit> units = {unit};
  const CampaignOptions options;
  Silence listener;
  Campaign campaign(units, workload, options, ledger, listener);
  EXPECT_EQ(campaign.Run(), absl::OkStatus());
  CampaignResult result = {campaign.jobs()[0].tally};
  for (const Entry& entry : ledger.entries()) {
    if (!entry.known()) result.new_findings += Report(entry, {}) + "\n";
  }
  return result;
}

}  // namespace opsieve::test
