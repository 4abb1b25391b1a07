// Holds each generator to LibTorch: valid cases run, and invalid ones raise.

#include <map>
#include <set>

#include "backends/schema.h"
#include "core/case_json.h"
#include "engine/campaign/rapidcheck_gen.h"
#include "tests/generators/operators.h"
#include "tests/support/campaign.h"

namespace opsieve::test {
namespace {

std::vector<std::string> OperatorsOnCpu() {
  std::vector<std::string> names;
  for (const auto& [name, op] : AllOperators()) {
    if (op.is_sampled()) continue;
    if (FindBackend("cpu").value()->implements(name)) names.push_back(name);
  }
  return names;
}

class Validity : public testing::TestWithParam<std::string> {
 protected:
  const Unit unit_ =
      MakeUnit({.properties = {"errors"}}, "cpu", GetParam(), "").value();
};

TEST_P(Validity, TheReferenceAcceptsValidCases) {
  const CampaignResult result =
      RunCampaign(unit_, *CheckWorkload(1500, /*seed=*/1));
  const Tally& tally = result.tally;
  EXPECT_GT(tally.meant_valid, 500);
  EXPECT_GE(100 * tally.accepted, 99 * tally.meant_valid)
      << tally.reasons[0].text.data();
  EXPECT_EQ(result.new_findings, "");
}

TEST_P(Validity, EachRuleRaisesAsDeclared) {
  std::map<std::string, int> counts;
  std::vector<Incident> invalid;
  const SampleSequence samples(unit_, /*seed=*/2);
  for (int i = 0; i < 3000; ++i) {
    Sample sample = samples[i];
    if (sample.c.expect.kind == Expect::kError &&
        ++counts[sample.c.expect.cause] <= 12)
      invalid.push_back({std::move(sample)});
  }
  const CampaignResult result = RunCampaign(unit_, *ReplayWorkload({invalid}));
  EXPECT_EQ(result.tally.cases, invalid.size());
  EXPECT_EQ(result.tally.unsupported, 0) << result.tally.reasons[0].text.data();
  EXPECT_EQ(result.new_findings, "");
}

TEST_P(Validity, CasesFitTheSchemaAndSurviveStorageAndReplay) {
  for (int seed = 0; seed < 100; ++seed) {
    const std::optional<Sample> sample = unit_.Draw({}, seed);
    if (!sample) continue;
    const std::string text = Compact(ToJson(sample->c));
    ASSERT_EQ(unit_.subject.reference->Complete(sample->c.args).status(),
              absl::OkStatus())
        << text;
    ASSERT_EQ(Compact(ToJson(ParseCase(text).value())), text);
    ASSERT_EQ(Compact(ToJson(
                  unit_.Draw(sample->tape->choices, std::nullopt).value().c)),
              text);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Validity, testing::ValuesIn(OperatorsOnCpu()),
                         TestName);

TEST(Rules, AreEachBrokenBySomeGeneratorAndHaveNamesOfTheirOwn) {
  std::set<std::string, std::less<>> broken;
  for (const auto& [name, op] : AllOperators()) {
    if (op.is_sampled()) continue;
    for (const Form form : {Form::kFunctional, Form::kOut}) {
      for (const Case& c : Generated({.op = &op, .form = form}, 1000)) {
        if (c.expect.kind == Expect::kError) broken.insert(c.expect.cause);
      }
    }
  }
  std::set<std::string_view> names;
  for (const Rule* rule : AllRules()) {
    EXPECT_TRUE(broken.contains(rule->name)) << rule->name;
    EXPECT_TRUE(names.insert(rule->name).second) << rule->name;
    EXPECT_NE(rule->pattern, "") << rule->name;
  }
}

}  // namespace
}  // namespace opsieve::test
