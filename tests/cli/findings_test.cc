// Shrinking, explaining, telling bugs apart, and known findings.

#include "absl/strings/str_replace.h"
#include "core/case_json.h"
#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Outputs CheckNeg(const std::string& kernel, const Words& more = {}) {
  return CheckOp("planted", "planted::" + kernel,
                 Words{"--like", "aten::neg", "--cases", "3000"} + more);
}

// The finding whose report has `text`.
Json FindingWith(const Outputs& run, std::string_view text) {
  for (const Json& finding : run.New()) {
    if (run.ReportOf(finding).contains(text)) return finding;
  }
  ADD_FAILURE() << "no finding with " << text << " in\n" << run.out;
  return {{"id", ""}};
}

TEST(Findings, TwoBugsInOneOperatorAreTwoFindingsWhateverTheSeed) {
  for (const char* seed : {"1", "2", "3", "4"}) {
    const Outputs run = CheckNeg("two_bugs", {"--seed", seed});
    EXPECT_EQ(run.New().size(), 2) << run.out;
    EXPECT_EQ(run.CaseOf(FindingWith(run, "Needs: self.has_nan = true"))
                  .tensor("self")
                  .numel(),
              1);
    EXPECT_EQ(run.CaseOf(FindingWith(run, "Needs: self.contiguous = false"))
                  .tensor("self")
                  .numel(),
              2);
  }
}

TEST(Findings, ShrinkingStopsAtTheThresholdAndSaysSo) {
  const Outputs run = CheckNeg("wrong_past_sixteen");
  ASSERT_EQ(run.New().size(), 1) << run.out;
  EXPECT_LE(run.CaseOf(run.New()[0]).tensor("self").numel(), 18);
  EXPECT_THAT(run.ReportOf(run.New()[0]),
              testing::ContainsRegex(
                  "Needs: self.numel >= 1[67]\nDoes not matter: .*values"));
}

TEST(Findings, AKnownBugHidesNoOtherInItsOperator) {
  const Outputs first = CheckNeg("two_bugs");
  const Path known =
      first.FolderOf(FindingWith(first, "Needs: self.contiguous = false")) /
      "known.json";
  const Outputs second =
      CheckNeg("two_bugs", {"--known", known, "--seed", "7"});
  EXPECT_EQ(second.status, 1);
  ASSERT_EQ(second.New().size(), 1) << second.out;
  EXPECT_THAT(second.ReportOf(second.New()[0]),
              HasSubstr("self.has_nan = true"));
  EXPECT_EQ(second.summary["findings"][0]["status"], "known");

  const Outputs third = CheckNeg(
      "two_bugs", {"--known", first.folder / "findings", "--seed", "8"});
  EXPECT_EQ(third.status, 0) << third.out;
  EXPECT_THAT(third.out, HasSubstr("No new findings, 2 known"));
}

TEST(Findings, AKnownBugThatIsFixedIsStale) {
  const Outputs before = CheckNeg("two_bugs");
  // The same findings, for a kernel that has had one of the bugs fixed.
  for (const auto& file : std::filesystem::recursive_directory_iterator(
           before.folder / "findings")) {
    if (file.path().extension() != ".json") continue;
    const std::string text = absl::StrReplaceAll(
        ReadFile(file).value(), {{"::two_bugs", "::only_first_of_two_bugs"}});
    ASSERT_TRUE(WriteFile(file, text).ok());
  }
  const Outputs after = CheckNeg("only_first_of_two_bugs",
                                 {"--known", before.folder / "findings"});
  EXPECT_EQ(after.status, 0) << after.out;
  EXPECT_THAT(
      after.summary["stale"],
      ElementsAre(FindingWith(before, "Needs: self.has_nan = true")["id"]));
  EXPECT_THAT(after.out, HasSubstr("no longer fails"));
}

TEST(Findings, AFailureThatDoesNotRepeatIsFlakyWithItsRate) {
  const Outputs run =
      CheckNeg("flakes", {"--property", "agreement", "--cases", "200"});
  ASSERT_THAT(run.New(), Not(testing::IsEmpty())) << run.out;
  EXPECT_THAT(run.out,
              testing::ContainsRegex("Flaky: it failed in [0-9]+ of 20 runs"));
}

TEST(Findings, RepeatsOfACrashAreAvoidedAndCounted) {
  const Outputs run = CheckNeg("aborts");
  EXPECT_EQ(run.New().size(), 1);
  EXPECT_GT(run.summary["avoided"], 100);
  EXPECT_EQ(run.summary["cases"].get<int>() + run.summary["avoided"].get<int>(),
            3000);
}

TEST(Findings, AKernelsMessageStaysText) {
  const Outputs run = CheckNeg("says_odd_things", {"--cases", "100"});
  ASSERT_EQ(run.New().size(), 1) << run.out;
  EXPECT_THAT(run.out, Not(HasSubstr("\x1b")));
  const Path folder = run.FolderOf(run.New()[0]);
  EXPECT_THAT(RunPythonRepro(folder).err, HasSubstr("in call"));
  EXPECT_THAT(RunCppRepro(folder).err, HasSubstr("INTERNAL ASSERT FAILED"));
  EXPECT_EQ(
      CheckNeg("says_odd_things", {"--cases", "100", "--known", folder}).status,
      0);
}

TEST(Minimize, ShrinksALargeHandWrittenCase) {
  const Path file = NewFile(
      "big.json",
      R"({"version": 1, "op": "planted::two_bugs", "like": "aten::neg", "args": {
      "self": {"dtype": "float32", "sizes": [30, 40, 50], "fill": {"regime": "uniform"},
               "overrides": [{"index": [17, 3, 44], "value": "nan"}]}}})");
  const Outputs run =
      OpsieveWithOut({"minimize", file, "--load", Library("planted")});
  EXPECT_EQ(run.status, 1);
  ASSERT_EQ(run.New().size(), 1) << run.out;
  EXPECT_EQ(Compact(ToJson(run.CaseOf(run.New()[0]))["args"]),
            R"({"self":{"dtype":"float32","sizes":[],"values":["nan"]}})");
}

TEST(Minimize, ShrinksACrashFromRawBytes) {
  const Words target = {
      "--load",    Library("planted"), "--op",   "planted::aborts", "--like",
      "aten::neg", "--domain",         "rank=2", "--dtype",         "float32"};
  const Outputs run = OpsieveWithOut(
      Words{"minimize", NewFile("crash-1", "any bytes at all")} + target);
  ASSERT_THAT(run.Kinds(), ElementsAre("crash signal")) << run.out;
  EXPECT_EQ(run.CaseOf(run.New()[0]).tensor("self").sizes, (Dims{1, 1}));
}

}  // namespace
}  // namespace opsieve::test
