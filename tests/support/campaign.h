// Runs a campaign from the test program itself, which spares starting opsieve.

#ifndef OPSIEVE_TESTS_SUPPORT_CAMPAIGN_H_
#define OPSIEVE_TESTS_SUPPORT_CAMPAIGN_H_

#include <string>
#include <vector>

#include "engine/campaign/workload.h"

namespace opsieve::test {

struct CampaignResult {
  Tally tally;
  std::string new_findings;  // Their reports. The bundled findings are known.
};

CampaignResult RunCampaign(const Unit& unit, const Workload& workload);

}  // namespace opsieve::test

#endif  // OPSIEVE_TESTS_SUPPORT_CAMPAIGN_H_
