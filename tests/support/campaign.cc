#include "tests/support/campaign.h"

#include "engine/campaign/campaign.h"
#include "engine/reports/report.h"
#include "gtest/gtest.h"

namespace opsieve::test {

CampaignResult RunCampaign(const Unit& unit, const Workload& workload) {
  Ledger ledger;
  EXPECT_EQ(ledger.LoadKnown(CorpusFolder() / "known"), absl::OkStatus());
  const std::vector<Unit> units = {unit};
  const CampaignOptions options;
  Listener silence;
  Campaign campaign(units, workload, options, ledger, silence);
  EXPECT_EQ(campaign.Run(), absl::OkStatus());
  CampaignResult result = {campaign.jobs()[0].tally};
  for (const Entry& entry : ledger.entries()) {
    if (!entry.known()) result.new_findings += Report(entry, {}) + "\n";
  }
  return result;
}

}  // namespace opsieve::test
