#include <gmock/gmock.h>

#include "engine/coverage/trapped_library.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Breakpoints : public testing::Test {
  void SetUp() override {
    if (!kHasBreakpoints) GTEST_SKIP() << "they need x86-64 Linux";
  }
};

Outputs FuzzLabyrinth(const std::string& op, const Words& more,
                      const std::string& library = Library("labyrinth")) {
  return OpsieveWithOut(Words{"fuzz", "--load", library, "--op",
                              "labyrinth::" + op, "--seed", "1", "--jobs",
                              "1"} +
                        more);
}

// The time is only a limit.
Words UntilFound() { return {"--time", "120s", "--stop-after", "1"}; }

constexpr char kLabyrinth[] = "tests/plugins/labyrinth.cc";

int64_t Reached(const Outputs& run) {
  return run.summary["coverage"].at(0)["reached"];
}

TEST_F(Breakpoints, LeadThroughAMaze) {
  const Outputs guided = FuzzLabyrinth("maze", UntilFound());
  EXPECT_EQ(guided.Kinds(), Words{"agreement values"}) << guided.out;
  for (const char* flag : {"--unguided", "--no-breakpoints"}) {
    const Outputs blind = FuzzLabyrinth("maze", {"--cases", "3000", flag});
    EXPECT_EQ(blind.status, 0) << blind.out << blind.err;
  }
}

TEST_F(Breakpoints, LeadThroughAStrippedLibraryWithTwoWorkers) {
  const std::string stripped = NewFolder() / "libstripped.so";
  ASSERT_EQ(test::Run({"strip", "-o", stripped, Library("labyrinth")}).status,
            0);
  const Outputs run =
      FuzzLabyrinth("maze", UntilFound() + Words{"--jobs", "2"}, stripped);
  EXPECT_EQ(run.Kinds(), Words{"agreement values"}) << run.out << run.err;
}

TEST_F(Breakpoints, AreReportedByLine) {
  const Outputs run = FuzzLabyrinth("plain", {"--cases", "500"});
  EXPECT_THAT(run.out, ContainsRegex("Coverage on cpu: .* of liblabyrinth.so"));
  EXPECT_THAT(run.Unreached(),
              AllOf(HasSubstr(PlaceOf(kLabyrinth, "never") + ":"),
                    Not(HasSubstr(PlaceOf(kLabyrinth, "reached") + ":")),
                    Not(HasSubstr("libtorch"))));
}

TEST_F(Breakpoints, LeaveACrashAndItsStackAsTheyAre) {
  const Outputs run = FuzzLabyrinth("crash", UntilFound());
  ASSERT_EQ(run.Kinds(), Words{"crash signal"}) << run.out << run.err;
  EXPECT_THAT(
      run.ReportOf(run.New()[0]),
      AllOf(HasSubstr("Segmentation fault in opsieve::test::Fault"),
            HasSubstr(PlaceOf(kLabyrinth, "fatal")), Not(HasSubstr("flaky"))));
  EXPECT_THAT(run.Unreached(),
              Not(HasSubstr(PlaceOf(kLabyrinth, "fatal") + ":")));
  // The worker died of the only input that showed those blocks.
  const Outputs replayed = OpsieveWithOut(
      {"replay", "--load", Library("labyrinth"), run.folder / "corpus"});
  EXPECT_EQ(replayed.Kinds(), Words{"crash signal"}) << replayed.err;
}

// Only a worker that runs with breakpoints can repeat a known crash, and it
// must describe it as triage did without them.
TEST_F(Breakpoints, LeaveAKernelsOwnTrapACrash) {
  for (const auto& [op, function] :
       {std::pair("own_trap", "OwnTrap"), std::pair("sent_trap", "Raise")}) {
    const Outputs run = FuzzLabyrinth(op, UntilFound());
    ASSERT_EQ(run.Kinds(), Words{"crash signal"}) << run.out << run.err;
    EXPECT_THAT(run.out, ContainsRegex(absl::StrCat("trap in .*", function)));
    const Outputs again = FuzzLabyrinth(
        op, {"--cases", "2000", "--known", run.folder / "findings"});
    EXPECT_THAT(again.out, HasSubstr("No new findings, 1 known"));
  }
}

TEST_F(Breakpoints, DoNotDisturbThreadsOrDataAmongCode) {
  for (const char* op : {"threads", "inlaid"}) {
    const Outputs run = FuzzLabyrinth(op, {"--cases", "300", "--jobs", "2"});
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_GT(Reached(run), 0);
  }
}

TEST_F(Breakpoints, AreGivenUpWhereAKernelBlocksSignals) {
  const Outputs run = FuzzLabyrinth("deaf", {"--cases", "500"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, HasSubstr("No more breakpoints for labyrinth::deaf"));
}

TEST_F(Breakpoints, InLibTorchAreCountedByOperatorAndOverTime) {
  const Words command = {"fuzz", "--backend", "cpu",  "--op",   "tril", "--op",
                         "flip", "--cases",   "2000", "--jobs", "2"};
  const Outputs run = OpsieveWithOut(command);
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  const Json& coverage = run.summary["coverage"].at(0);
  EXPECT_LT(coverage["functions_entered"], coverage["functions"]);
  EXPECT_EQ(coverage["over_time"].back()[1], Reached(run));
  int64_t sum = 0;
  for (const Json& op : coverage["ops"]) sum += op["blocks"].get<int64_t>();
  EXPECT_EQ(sum, Reached(run));
  EXPECT_THAT(run.out,
              AllOf(ContainsRegex("first reached by: .*aten::tril [0-9]"),
                    HasSubstr("over time: ")));
  EXPECT_THAT(run.Unreached(), ContainsRegex("never reached, in at::native::"));
  EXPECT_THAT(
      OpsieveWithOut(command + Words{"--no-breakpoints"}).summary["coverage"],
      IsEmpty());
}

TEST_F(Breakpoints, AreClearedByTheCorpusOfAnEarlierRun) {
  const Outputs first = FuzzLabyrinth("maze", UntilFound());
  const Path out = NewFolder();
  std::filesystem::copy(first.folder / "corpus", out / "corpus",
                        std::filesystem::copy_options::recursive);
  const Ran again = Opsieve({"fuzz", "--load", Library("labyrinth"), "--op",
                             "labyrinth::maze", "--unguided", "--cases", "1000",
                             "--stop-after", "1", "--out", out});
  EXPECT_EQ(again.status, 1) << again.out << again.err;
}

TEST(Fuzz, HearsOutACallThatOutlastsItsTime) {
  const Outputs run =
      FuzzLabyrinth("hang", {"--time", "90ms", "--timeout", "0.5s"});
  // On a busy machine no call may start in that time, which is an error too.
  if (run.summary["cases"] == 0) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.Kinds(), Words{"crash hang"}) << run.out << run.err;
}

// The vectorised cosh overflows too soon, and the scalar one does not.
TEST(Isa, ChoosesTheKernelsOfARunAndOfItsFindings) {
  const Words replay = {
      "replay", "--no-known",
      SourceFolder() / "corpus/known/cosh-sinh-vectorised-overflow/case.json"};
  const Outputs plain = OpsieveWithOut(replay + Words{"--isa", "default"});
  EXPECT_EQ(plain.status, 0) << plain.out << plain.err;
  EXPECT_THAT(plain.out, HasSubstr("DEFAULT)"));

  const Ran tried = Opsieve(replay + Words{"--isa", "avx2"});
  if (tried.status == 2) {
    EXPECT_THAT(tried.err, HasSubstr("this CPU lacks"));
    return;
  }
  const Outputs run = OpsieveWithOut(replay + Words{"--isa", "avx2"});
  ASSERT_EQ(run.Kinds(), Words{"agreement values"}) << run.out << run.err;
  EXPECT_THAT(run.ReportOf(run.New()[0]), HasSubstr("replay --isa avx2"));
  const Path folder = run.FolderOf(run.New()[0]);
  setenv("ATEN_CPU_CAPABILITY", "default", 1);
  EXPECT_THAT(RunPythonRepro(folder).err, HasSubstr("AssertionError"));
  unsetenv("ATEN_CPU_CAPABILITY");
  EXPECT_THAT(ReadFile(folder / "repro.cc").value_or(""),
              HasSubstr(R"(setenv("ATEN_CPU_CAPABILITY", "avx2", 1);)"));
}

}  // namespace
}  // namespace opsieve::test
