// The contract of each command.

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::HasSubstr;

// Without what depends on the clock.
Json Timeless(Json summary) {
  summary.erase("seconds");
  for (Json& op : summary["ops"]) op.erase("seconds");
  for (Json& finding : summary["findings"]) finding.erase("found_at");
  return summary;
}

int CountFiles(const Path& folder) {
  return std::ranges::count_if(
      std::filesystem::recursive_directory_iterator(folder),
      [](const auto& entry) { return entry.is_regular_file(); });
}

TEST(Check, TheSameSeedGivesTheSameResultWithAnyNumberOfJobs) {
  const Words check = {"check",          "--load",  Library("buggy"), "--op",
                       "buggy::[_emn]*", "--cases", "1500",           "--seed"};
  const Outputs one = OpsieveWithOut(check + Words{"5", "--jobs", "1"});
  const Outputs three = OpsieveWithOut(check + Words{"5", "--jobs", "3"});
  ASSERT_EQ(one.New().size(), 4) << one.out;
  EXPECT_EQ(Timeless(one.summary), Timeless(three.summary));
  for (const Json& finding : one.New()) {
    EXPECT_EQ(ReadFile(one.FolderOf(finding) / "case.json"),
              ReadFile(three.FolderOf(finding) / "case.json"));
  }
  EXPECT_NE(Timeless(one.summary),
            Timeless(OpsieveWithOut(check + Words{"6"}).summary));
}

TEST(Check, WorkersThatShareOneOperatorGiveTheResultOfOne) {
  // Without the known findings, its workers are also ended by failures.
  for (const Words& more : {Words{}, Words{"--no-known"}}) {
    const Words check = Words{"check",  "--backend", "cpu",  "--op",
                              "cummax", "--cases",   "12000"} +
                        more;
    const Outputs one = OpsieveWithOut(check + Words{"--jobs", "1"});
    const Outputs four = OpsieveWithOut(check + Words{"--jobs", "4"});
    ASSERT_GT(one.summary["cases"], 10'000) << one.out;
    EXPECT_EQ(Timeless(one.summary), Timeless(four.summary));
  }
}

TEST(Check, TheBundledShadersAreCleanUnderTheValidationLayer) {
  const Outputs run = OpsieveWithOut({"check", "--validate", "--cases", "300"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.out, testing::ContainsRegex("operators on vulkan \\(.+\\)"));
  for (const Json& op : run.summary["ops"]) {
    EXPECT_EQ(op["cases"], 300);
    EXPECT_GE(100 * op["accepted"].get<int>(),
              99 * op["meant_valid"].get<int>())
        << op;
    EXPECT_LT(op["unsupported"], 60) << op;
  }
}

TEST(Check, ShardsSplitTheOperators) {
  const auto count = [](const Words& more) {
    return ParseJson(Opsieve(Words{"list", "--json"} + more).out)->size();
  };
  EXPECT_EQ(count({"--shard", "1/2"}) + count({"--shard", "2/2"}), count({}));
}

TEST(Fuzz, LeavesACorpusThatReplays) {
  const Outputs run = OpsieveWithOut(
      {"fuzz", "--op", "aten::mm", "--op", "aten::neg", "--cases", "400"});
  EXPECT_EQ(run.status, 0) << run.out;
  const int files = CountFiles(run.folder / "corpus/vulkan/aten.mm");
  EXPECT_GT(files, 10);
  const Outputs replayed =
      OpsieveWithOut({"replay", run.folder, "--op", "aten::mm"});
  EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
  EXPECT_EQ(replayed.summary["cases"], files);
}

TEST(Fuzz, EndsAtItsCasesOrItsTime) {
  const Words fuzz = {"fuzz", "--backend", "cuda-host", "--op", "neg",
                      "--op", "mm",        "--jobs",    "1"};
  const Outputs counted = OpsieveWithOut(fuzz + Words{"--cases", "321"});
  ASSERT_EQ(counted.summary["ops"].size(), 2) << counted.err;
  for (const Json& op : counted.summary["ops"]) EXPECT_EQ(op["cases"], 321);
  EXPECT_LT(
      OpsieveWithOut(fuzz + Words{"--cases", "100000000", "--time", "0.1s"})
          .summary["cases"],
      100'000'000);
}

TEST(Fuzz, IsSteeredByAKernelsOwnCoverage) {
#ifndef __clang__
  GTEST_SKIP() << "only clang instruments for libFuzzer";
#endif
  const auto corpus_size = [](const char* op) {
    const Outputs run = OpsieveWithOut(
        {"fuzz", "--load", Library("maze"), "--op", op, "--like", "aten::neg",
         "--cases", "5000", "--jobs", "1", "--dtype", "float32", "--layout",
         "contiguous", "--domain", "rank=1, size=16..47"});
    EXPECT_EQ(run.status, 0) << run.out;
    return CountFiles(run.folder / "corpus");
  };
  // Only its own counters tell the 32 sizes apart, each of which takes a
  // branch.
  EXPECT_GE(corpus_size("maze::branchy"), corpus_size("maze::straight") + 10);
}

TEST(Fuzz, StopsOnInterruptAndKeepsWhatItFound) {
  const Path out = NewFolder();
  constexpr char kScript[] = R"(
      "$0" fuzz --load "$1" --op buggy::neg --time 1h --out "$2" &
      until ls "$2"/findings/*/report.txt; do sleep 0.1; done
      kill -INT $!
      wait $!)";
  const Ran ran =
      test::Run({"sh", "-c", kScript, OpsieveBinary(), Library("buggy"), out});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, HasSubstr("Interrupted after"));
  const Json summary =
      ParseJson(ReadFile(out / "summary.json").value()).value();
  EXPECT_EQ(summary["findings"].size(), 1);
  EXPECT_GT(summary["cases"], 0);
}

TEST(Gen, PrintsWhatCheckRunsAndReplayReads) {
  const Words selection = {
      "--backend",     "cpu",     "--op", "aten::amax", "--op",
      "aten::add.out", "--cases", "300",  "--seed",     "3"};
  const Ran printed = Opsieve(Words{"gen"} + selection);
  EXPECT_EQ(std::ranges::count(printed.out, '\n'), 600);
  EXPECT_EQ(Opsieve(Words{"gen"} + selection).out, printed.out);
  const Outputs replayed =
      OpsieveWithOut({"replay", NewFile("cases.jsonl", printed.out)});
  // A stored case gets the slow checks too, which `check` only samples.
  const auto counts = [](const Json& summary) {
    Json ops = Timeless(summary)["ops"];
    for (Json& op : ops) op.erase("properties");
    return ops;
  };
  EXPECT_EQ(counts(replayed.summary),
            counts(OpsieveWithOut(Words{"check"} + selection).summary));
}

TEST(Replay, ReadsFilesAsPeopleSaveThem) {
  const std::string lines =
      Opsieve({"gen", "--op", "aten::neg", "--cases", "3"}).out;
  const std::string saved =
      "\xEF\xBB\xBF\r\n" + absl::StrReplaceAll(lines, {{"\n", "\r\n\r\n"}});
  EXPECT_EQ(OpsieveWithOut({"replay", NewFile("cases.jsonl", saved)})
                .summary["cases"],
            3);
}

TEST(List, SaysWhatIsLeftOutAndWhy) {
  const Json listed =
      ParseJson(Opsieve({"list", "--json", "--op", "aten::mm"}).out).value()[0];
  EXPECT_EQ(listed["op"], "aten::mm");
  EXPECT_EQ(listed["dtypes"], Json({"float32", "float16"}));
  EXPECT_THAT(listed["properties"], testing::Contains("agreement"));
  EXPECT_EQ(listed["left_out"]["float64"], "the back end does not take it");
  EXPECT_THAT(
      Opsieve({"list", "--op", "aten::mm"}).out,
      HasSubstr("gradient: the back end does not take LibTorch's tensors"));
}

TEST(List, HasNoOutFormOfAnOperatorThatOnlyNestedTensorsHave) {
  const Ran ran = Opsieve({"list", "--backend", "cpu", "--op", "*padded*.out"});
  EXPECT_THAT(ran.out, HasSubstr("aten::_pack_padded_sequence.out"));
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("to_padded_tensor")));
  EXPECT_THAT(ran.out, testing::Not(HasSubstr("_nested_from_padded")));
}

}  // namespace
}  // namespace opsieve::test
