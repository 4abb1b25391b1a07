// A declared precision excuses what it names, and nothing else.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

Outputs CheckLoose(const std::string& backend) {
  return OpsieveWithOut({"check", "--load", Library("loose"), "--backend",
                         backend, "--cases", "1500", "--jobs", "1"});
}

TEST(DeclaredPrecision, AllowsEitherRoundingAndCountsDroppedNans) {
  const Outputs run = CheckLoose("loose");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_GT(run.summary["inconclusive"], 0);
  EXPECT_LT(run.summary["inconclusive"], 150);
}

TEST(DeclaredPrecision, ExcusesNoOtherDifference) {
  for (const char* backend : {"undeclared", "one_step_off", "makes_nan"})
    EXPECT_THAT(CheckLoose(backend).Kinds(),
                testing::Contains("agreement values"))
        << backend;
}

}  // namespace
}  // namespace opsieve::test
