// The README's example: one run finds the six bugs of examples/buggy_ops.cc.

#include <csignal>
#include <map>
#include <set>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::AnyOf;
using testing::ContainsRegex;
using testing::HasSubstr;

struct Bug {
  std::string kind;
  int64_t elements;  // In the smallest call that shows it.
  std::string needs;
  std::string python_says;
};

TEST(Example, OneRunFindsEachBugOnceWithAMinimalCaseAndFailingRepros) {
  const std::map<std::string, Bug> bugs = {
      {"buggy::neg",
       {"agreement values", 4, "self.contiguous = false",
        "AssertionError: at "}},
      {"buggy::_softmax", {"agreement values", 1, R"(self\.m)", "got nan"}},
      {"buggy::mm",
       {"errors accepted", 3, "cause = inner_sizes_differ",
        "an invalid call returned"}},
      {"buggy::sqrt",
       {"memory stray_write", 1, "self.numel%4 != 0",
        "wrote outside a tensor"}},
      {"buggy::exp", {"crash signal", 0, "self.empty = true", ""}},
      {"buggy::rsqrt", {"crash hang", 1, "inf", "Timeout"}}};
  const Outputs run = OpsieveWithOut(
      {"fuzz", "--load", Library("buggy"), "--cases", "10000", "--seed", "1"});
  EXPECT_EQ(run.status, 1);
  ASSERT_EQ(run.New().size(), bugs.size()) << run.out;
  std::set<std::string> seen;
  for (const Json& finding : run.New()) {
    const std::string report = run.ReportOf(finding);
    SCOPED_TRACE(report);
    const Bug& bug = bugs.at(finding["op"]);
    EXPECT_TRUE(seen.insert(finding["op"]).second);
    EXPECT_EQ(finding["property"].get<std::string>() + " " +
                  finding["symptom"].get<std::string>(),
              bug.kind);
    EXPECT_THAT(report, ContainsRegex("Needs: .*" + bug.needs));
    const Case c = run.CaseOf(finding);
    int64_t elements = 0;
    for (const Tensor* tensor : c.tensors()) {
      elements += tensor->numel();
      EXPECT_EQ(tensor->values.size(), tensor->numel());
    }
    EXPECT_LE(elements, bug.elements);

    const Path folder = run.FolderOf(finding);
    const Ran python = RunPythonRepro(folder);
    EXPECT_THAT(python.status, AnyOf(1, 128 + SIGSEGV));
    EXPECT_THAT(python.err, HasSubstr(bug.python_says));
    EXPECT_THAT(RunCppRepro(folder).status,
                AnyOf(128 + SIGABRT, 128 + SIGSEGV, 128 + SIGALRM));
    const std::string replay =
        report.substr(report.find("Replay: opsieve") + 15);
    EXPECT_EQ(test::Run({"sh", "-c", OpsieveBinary().string() + replay}).status,
              1);
  }
}

TEST(Example, AReproPassesOnceTheKernelIsRight) {
  const Outputs run = CheckOp("planted", "planted::wrong_past_sixteen",
                              {"--like", "aten::neg"});
  ASSERT_EQ(run.New().size(), 1) << run.out;
  const Path folder = run.FolderOf(run.New()[0]);
  for (const char* name : {"repro.py", "repro.cc"}) {
    std::string text = ReadFile(folder / name).value();
    absl::StrReplaceAll({{"wrong_past_sixteen", "right"}}, &text);
    ASSERT_TRUE(WriteFile(folder / name, text).ok());
  }
  const Ran python = RunPythonRepro(folder);
  EXPECT_EQ(python.status, 0) << python.err;
  const Ran cpp = RunCppRepro(folder);
  EXPECT_EQ(cpp.status, 0) << cpp.err;
}

}  // namespace
}  // namespace opsieve::test
