// A folder that runs come back to, share, are killed in, and fill.

#include <set>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "backends/checksum.h"
#include "engine/folder/corpus_folder.h"
#include "engine/folder/stored_finding.h"
#include "engine/reports/report.h"
#include "gmock/gmock.h"
#include "tests/support/shader.h"

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::StartsWith;

const Edits kWrongFromNine = {{"* factor", "* (i < 9 ? factor : 9.0)"}};

Words FuzzCommand(const Path& out, const Words& more) {
  return Words{OpsieveBinary(), "fuzz", "--jobs", "1", "--out", out} + more;
}

Words Buggy(const Words& ops, int64_t cases = INT64_MAX) {
  Words words = {"--load",  Library("buggy"),
                 "--cases", absl::StrCat(cases),
                 "--time",  "120s"};
  for (const std::string& op : ops)
    words = words + Words{"--op", "buggy::" + op};
  return words;
}

const Words kUntilFound = {"--cases", "1000000", "--stop-after", "1"};

// It reaches many blocks, and so its corpus grows quickly.
const Words kShaders = {"--op", "aten::add.Tensor", "--op", "aten::_softmax"};

Ran Shell(const std::string& script) { return Run({"bash", "-c", script}); }

Json SummaryIn(const Path& out) {
  return ReadJsonFile(out / "summary.json").value();
}

Words NamesIn(const Path& folder) {
  Words names;
  for (const Path& path : EntriesOf(folder)) names.push_back(path.filename());
  return names;
}

Words NewIds(const Path& out) {
  Words ids;
  for (const Json& finding : Outputs{.summary = SummaryIn(out)}.New())
    ids.push_back(finding["id"]);
  return ids;
}

std::vector<Path> FilesBelow(const Path& folder) {
  if (!Exists(folder)) return {};
  return FilesAt(
             folder,
             [](const Path& name) { return !name.string().starts_with('.'); })
      .value();
}

// Returns the findings' folders and the corpus's files.
std::vector<Path> ExpectWhole(const Path& out) {
  std::vector<Path> all = FilesBelow(out / "corpus");
  for (const Path& file : all) {
    const std::string bytes = ReadFile(file).value();
    EXPECT_THAT(bytes, StartsWith("opsieve-choices-1")) << file;
    if (!absl::StrContains(file.filename().string(), '-'))
      EXPECT_EQ(Sha1(bytes), file.filename()) << file;
  }
  for (const Path& folder : EntriesOf(out / "findings")) {
    EXPECT_EQ(ReadStoredFinding(folder).status(), absl::OkStatus());
    EXPECT_EQ(ReadCaseFile(folder / "case.json").status(), absl::OkStatus());
    EXPECT_EQ(Ledger().LoadKnown(folder / "known.json"), absl::OkStatus());
    EXPECT_THAT(ReadFile(folder / "report.txt").value(), HasSubstr("Replay: "));
    all.push_back(folder);
  }
  if (Exists(out / "summary.json")) EXPECT_TRUE(SummaryIn(out).contains("ops"));
  return all;
}

// Those with the folder in their command line, once they have had time to end.
Words ProcessesOn(const Path& out) {
  const std::string pattern = "[-]-out " + out.string() + " ";
  for (int wait = 0; wait < 100; ++wait) {
    if (Run({"pgrep", "-f", pattern}).status == 1) return {};
    absl::SleepFor(absl::Milliseconds(100));
  }
  return {Run({"pgrep", "-af", pattern}).out};
}

// Kills the supervisor alone, once the shell's `condition` holds.
void KillWhen(const Words& command, const std::string& condition) {
  const Ran ran = Shell(absl::StrCat(
      ShellCommand(command), " & until ", condition,
      "; do kill -0 $! || exit 1; sleep 0.01; done; kill -9 $!; wait $!"));
  EXPECT_EQ(ran.status, 128 + 9) << ran.out << ran.err;
}

std::string HasFiles(const Path& folder) {
  return absl::StrCat("[[ $(ls ", folder.string(), " 2>/dev/null) ]]");
}

TEST(Resume, KeepsFindingsAndAddsUpTotals) {
  const Path out = NewFolder();
  const Words command = FuzzCommand(out, Buggy({"exp"}, 200));
  ASSERT_THAT(test::Run(command + kUntilFound).out,
              HasSubstr("Found buggy::exp"));
  const Json first = SummaryIn(out);
  const Words ids = NewIds(out);
  const std::vector<Path> files = ExpectWhole(out);

  const Ran again = test::Run(command);
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, AllOf(HasSubstr("Earlier findings that still fail: 1"),
                               Not(HasSubstr("Found "))));
  const Json both = SummaryIn(out);
  EXPECT_EQ(NewIds(out), ids);
  EXPECT_EQ(NamesIn(out / "findings"), ids);
  EXPECT_THAT(ExpectWhole(out), IsSupersetOf(files));
  EXPECT_NEAR(both["findings"][0]["found_at"].get<double>(),
              first["findings"][0]["found_at"].get<double>(), 1e-3);
  EXPECT_GT(both["cases"], first["cases"]);
  EXPECT_GT(both["seconds"], first["seconds"]);
  EXPECT_EQ(both["ops"].size(), 1);

  // As the baseline, it is known, and no longer new as well.
  EXPECT_EQ(test::Run(command + Words{"--known", out / "findings"}).status, 0);
  EXPECT_THAT(NewIds(out), IsEmpty());
}

TEST(Resume, DoesNotReportWhatWasFixedOrRuledOut) {
  const Path out = NewFolder();
  const auto fuzz = [&](const Edits& edits, const Words& more = {}) {
    return test::Run(FuzzCommand(
        out, Words{"--load", ScaleShader(edits), "--cases", "100"} + more));
  };
  ASSERT_EQ(fuzz(kWrongFromNine, kUntilFound).status, 1);
  const Words ids = NewIds(out);
  const Ran fixed = fuzz({});
  EXPECT_EQ(fixed.status, 0) << fixed.out;
  EXPECT_THAT(fixed.out, HasSubstr("do not show as they did: " + ids[0]));
  EXPECT_THAT(NewIds(out), IsEmpty());
  const Ran narrowed = fuzz(kWrongFromNine, {"--domain", "size=0..8"});
  EXPECT_EQ(narrowed.status, 0) << narrowed.out << narrowed.err;
  // Its folder has stayed, for the day that the bug comes back.
  EXPECT_THAT(fuzz(kWrongFromNine).out, HasSubstr("still fail: "));
  EXPECT_THAT(NewIds(out), IsSupersetOf(ids));
}

TEST(Resume, TakesUpAFindingOfAnOlderVersion) {
  const Path out = NewFolder();
  const Words command = FuzzCommand(out, Buggy({"exp"}, 200));
  ASSERT_EQ(test::Run(command + kUntilFound).status, 1);
  const Words ids = NewIds(out);
  Remove(out / "findings" / ids[0] / kDiagnosisFile);
  ASSERT_TRUE(WriteFile(out / "findings" / ids[0] / "notes.txt", "mine").ok());
  EXPECT_THAT(test::Run(command).out,
              HasSubstr("Earlier failures to triage: 1"));
  EXPECT_EQ(NamesIn(out / "findings"), ids);
  EXPECT_TRUE(Exists(out / "findings" / ids[0] / "notes.txt"));
  EXPECT_TRUE(Exists(out / "findings" / ids[0] / kDiagnosisFile));
}

TEST(Kill, InTriageLeavesTheFailureForTheNextRun) {
  const Path out = NewFolder();
  KillWhen(FuzzCommand(out, Buggy({"rsqrt"}) + Words{"--timeout", "60s"}),
           HasFiles(out / "unconfirmed"));
  EXPECT_THAT(ProcessesOn(out), IsEmpty());
  const Ran next = test::Run(
      FuzzCommand(out, Buggy({"rsqrt"}, 1) + Words{"--timeout", "0.3s"}));
  EXPECT_THAT(next.out, AllOf(HasSubstr("Earlier failures to triage: 1"),
                              HasSubstr("did not return")));
  EXPECT_THAT(NamesIn(out / "unconfirmed"), IsEmpty());
}

TEST(Kill, AtAnyMomentLosesNothingThatWasFinished) {
  const Path out = NewFolder();
  const Words command =
      FuzzCommand(out, Buggy({"neg", "exp", "sqrt", "_softmax", "mm"}));
  std::vector<Path> before;
  for (const char* delay : {"0.4", "0.9", "0.6", "1.3", "0.8"}) {
    KillWhen(command, absl::StrCat("sleep ", delay));
    ASSERT_THAT(ProcessesOn(out), IsEmpty());
    const std::vector<Path> now = ExpectWhole(out);
    EXPECT_THAT(now, IsSupersetOf(std::exchange(before, now)));
  }
  KillWhen(command, HasFiles(out / "findings"));
  const Words stored = NamesIn(out / "findings");
  EXPECT_EQ(test::Run(command + Words{"--cases", "100"}).status, 1);
  EXPECT_THAT(NewIds(out), IsSupersetOf(stored));
  EXPECT_EQ(NewIds(out), NamesIn(out / "findings"));
  EXPECT_THAT(NamesIn(out / kScratchFolder), ElementsAre(".lock"));
}

TEST(Kill, LeavesOnlyWholeInputsToBeMovedIn) {
  const Path out = NewFolder();
  const std::string whole = "opsieve-choices-1\tvulkan\taten::mm\t\n";
  const Path left = out / kScratchFolder / "gone/incoming/vulkan/aten.mm";
  ASSERT_TRUE(WriteFile(left / Sha1(whole), whole).ok());
  ASSERT_TRUE(WriteFile(left / Sha1(whole + "more"), whole).ok());
  KillWhen(FuzzCommand(out, kShaders),
           HasFiles(out / "corpus/vulkan/aten._softmax"));
  EXPECT_THAT(NamesIn(out / "corpus/vulkan/aten.mm"), ElementsAre(Sha1(whole)));
  EXPECT_GT(ExpectWhole(out).size(), 1);
}

TEST(FullDisk, EndsTheRunAndDamagesNothing) {
  const Path disk = NewFolder();
  const Path copy = NewFolder() / "out";
  const Words private_mounts = {"unshare", "--map-root-user", "--mount"};
  const std::string mount = "mount -t tmpfs -o size=4m none " + disk.string();
  if (test::Run(private_mounts + Words{"sh", "-c", mount}).status != 0)
    GTEST_SKIP() << "this machine lets nobody mount a small file system";
  const Path out = disk / "out";
  const Ran ran = test::Run(
      private_mounts +
      Words{"bash", "-c",
            absl::StrCat(
                mount, " && ",
                ShellCommand(FuzzCommand(out, Buggy({"exp"}) + kUntilFound)),
                "; ", ShellCommand(FuzzCommand(out, kShaders)), " & until ",
                HasFiles(out / "corpus/vulkan/aten._softmax"),
                "; do kill -0 $! || break; sleep 0.01; done; cat /dev/zero >",
                (disk / "filler").string(),
                " 2>/dev/null; wait $!; status=$?; cp -r ", out.string(), " ",
                copy.string(), "; exit $status")});
  EXPECT_EQ(ran.status, 2) << ran.out;
  EXPECT_THAT(ran.err, HasSubstr("No space left on device"));
  EXPECT_THAT(ran.out, Not(HasSubstr("Found aten::")));
  EXPECT_THAT(ProcessesOn(out), IsEmpty());
  EXPECT_GT(ExpectWhole(copy).size(), 1);
  EXPECT_THAT(test::Run(FuzzCommand(copy, Buggy({"exp"}, 200))).out,
              HasSubstr("still fail: 1"));
}

TEST(FullDisk, ALimitOnFileSizeIsAnErrorAndNoFinding) {
  const Path out = NewFolder();
  // A pipe, since the limit would hold for the output too.
  const Ran ran = Shell(absl::StrCat(
      "set -o pipefail; (ulimit -f 1; ",
      ShellCommand(FuzzCommand(out, Buggy({"exp"}))), ") 2>&1 | cat"));
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, HasSubstr("File too large"));
  ExpectWhole(out);
}

TEST(TwoRuns, OnOneFolderAddUp) {
  const Words both = {"--stop-after", "2"};
  const Path out = NewFolder();
  const Ran ran = Shell(absl::StrCat(
      ShellCommand(FuzzCommand(out, Buggy({"exp", "sqrt"}) + both)), " & ",
      ShellCommand(FuzzCommand(out, Buggy({"exp", "_softmax"}) + both)),
      "; second=$?; wait $!; echo statuses $? $second"));
  EXPECT_THAT(ran.out, HasSubstr("statuses 1 1"));
  ExpectWhole(out);
  EXPECT_EQ(NewIds(out), NamesIn(out / "findings"));
  EXPECT_THAT(NewIds(out),
              AllOf(testing::Contains(StartsWith("buggy.exp-")).Times(1),
                    testing::Contains(StartsWith("buggy.sqrt-")),
                    testing::Contains(StartsWith("buggy._softmax-"))));
  EXPECT_EQ(SummaryIn(out)["ops"].size(), 3);
}

TEST(TwoRuns, NeitherTakesTheFolderOfAnotherBug) {
  const Path out = NewFolder();
  const Words check = {"check", "--load",     Library("buggy"),
                       "--op",  "buggy::exp", "--cases",
                       "300",   "--out",      out};
  ASSERT_EQ(Opsieve(check).status, 1);
  const Path folder = EntriesOf(out / "findings").at(0);
  Json other = ReadJsonFile(folder / kDiagnosisFile).value();
  other["shown"] = {other["shown"][0]};
  other["shown"][0]["finding"]["symptom"] = "dtype";
  other["shown"][0]["diagnosis"]["failure"]["symptom"] = "dtype";
  ASSERT_TRUE(WriteFile(folder / kDiagnosisFile, Pretty(other)).ok());
  for (int run = 0; run < 2; ++run) {
    ASSERT_EQ(Opsieve(check).status, 1);
    EXPECT_EQ(EntriesOf(out / "findings").size(), 2);
    EXPECT_EQ(ReadJsonFile(folder / kDiagnosisFile).value(), other);
  }
}

TEST(Prune, KeepsTheCoverageWithFewerInputs) {
  for (const Words& selection :
       {Words{"--op", "aten::_softmax"},
        {"--load", Library("buggy"), "--op", "buggy::_softmax"}}) {
    const Path out = NewFolder();
    KillWhen(FuzzCommand(out, selection),
             absl::StrCat("(( $(find ", out.string(),
                          "/corpus -name '[^.]*' -type f | wc -l) > 2 ))"));
    ASSERT_THAT(ProcessesOn(out), IsEmpty());
    ASSERT_EQ(CollectCorpus(out / "corpus"), absl::OkStatus());
    // Each input again, under a name that libFuzzer might have given it.
    for (const Path& file : FilesBelow(out / "corpus")) {
      const std::string longer = ReadFile(file).value() + "?";
      ASSERT_TRUE(WriteFile(file.parent_path() / Sha1(longer), longer).ok());
    }
    const size_t before = FilesBelow(out / "corpus").size();
    const auto coverage = [&] {
      const Ran ran =
          Opsieve(Words{"prune", "--jobs", "1", "--out", out} + selection);
      EXPECT_EQ(ran.status, 0) << ran.err;
      return ran.out.substr(0, ran.out.find('\n'));
    };
    const std::string of_all = coverage();
    EXPECT_THAT(of_all, HasSubstr("Coverage on "));
    EXPECT_LT(FilesBelow(out / "corpus").size(), before);
    EXPECT_EQ(coverage(), of_all);
  }
}

TEST(Shards, AreDisjointCompleteAndEven) {
  const auto listed = [](const Words& more) {
    Words ops;
    const Words list = {"list",   "--json",    "--backend",
                        "vulkan", "--backend", "cuda-host"};
    const Json json = ParseJson(Opsieve(list + more).out).value();
    for (const Json& op : json)
      ops.push_back(Compact(op["backend"]) + Compact(op["op"]));
    return ops;
  };
  const Words all = listed({});
  Words joined;
  std::set<size_t> sizes;
  for (const char* shard : {"1/5", "2/5", "3/5", "4/5", "5/5"}) {
    const Words own = listed({"--shard", shard});
    sizes.insert(own.size());
    joined = joined + own;
  }
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), all.size());
  EXPECT_THAT(joined, testing::UnorderedElementsAreArray(all));
  EXPECT_LE(*sizes.rbegin() - *sizes.begin(), 1);
}

}  // namespace
}  // namespace opsieve::test
