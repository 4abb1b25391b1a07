#include "tests/support/run.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/case_json.h"
#include "engine/reports/report.h"
#include "gtest/gtest.h"

namespace opsieve::test {
namespace {

struct ScratchFolder {
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  Path path =
      Path(testing::TempDir()) / absl::StrCat("opsieve-test-", getpid());
  int used = 0;
};

}  // namespace

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Path NewFolder() {
  static ScratchFolder scratch;
  Path folder = scratch.path / absl::StrCat(++scratch.used);
  std::filesystem::create_directories(folder);
  return folder;
}

Path NewFile(std::string_view name, std::string_view contents) {
  Path file = NewFolder() / name;
  EXPECT_TRUE(WriteFile(file, contents).ok());
  return file;
}

Path SourceFolder() { return OPSIEVE_SOURCE_DIR; }

std::string PlaceOf(const Path& source, const std::string& comment) {
  const std::string text = ReadFile(SourceFolder() / source).value();
  const size_t at = text.find("// " + comment + "\n");
  EXPECT_NE(at, std::string::npos) << comment;
  return absl::StrCat(source.filename().string(), ":",
                      std::ranges::count(text.substr(0, at), '\n') + 1);
}

Path OpsieveBinary() { return OPSIEVE_BINARY_DIR "/bin/opsieve"; }
std::string Library(std::string_view name) {
  return absl::StrCat(OPSIEVE_BINARY_DIR "/lib/lib", name, ".so");
}

Ran Run(const Words& command) {
  const Path folder = NewFolder();
  const std::string line =
      absl::StrCat("ulimit -c 0; cd ", ShellCommand(Words{folder}), " && ",
                   ShellCommand(command), " >out 2>err");
  const int status =
      std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          ReadFile(folder / "out").value(), ReadFile(folder / "err").value()};
}

Ran Opsieve(const Words& arguments) {
  return Run(Words{OpsieveBinary()} + arguments);
}

std::vector<Json> Outputs::New() const {
  std::vector<Json> fresh;
  for (const Json& finding : summary.value("findings", Json::array())) {
    if (finding["status"] == "new") fresh.push_back(finding);
  }
  return fresh;
}

Words Outputs::Kinds() const {
  Words kinds;
  for (const Json& finding : New()) {
    kinds.push_back(finding["property"].get<std::string>() + " " +
                    finding["symptom"].get<std::string>());
  }
  std::ranges::sort(kinds);
  return kinds;
}

Path Outputs::FolderOf(const Json& finding) const {
  return folder / "findings" / finding["id"].get<std::string>();
}

std::string Outputs::ReportOf(const Json& finding) const {
  return ReadFile(FolderOf(finding) / "report.txt").value();
}

Case Outputs::CaseOf(const Json& finding) const {
  return ParseCase(ReadFile(FolderOf(finding) / "case.json").value()).value();
}

std::string Outputs::Unreached() const {
  return ReadFile(folder / "unreached.txt").value_or("");
}

Outputs OpsieveWithOut(const Words& arguments) {
  const Path folder = NewFolder();
  Outputs outputs = {Opsieve(arguments + Words{"--out", folder}), folder,
                     Json::object()};
  const absl::StatusOr<std::string> summary = ReadFile(folder / "summary.json");
  EXPECT_TRUE(summary.ok()) << outputs.err;
  if (summary.ok()) outputs.summary = ParseJson(*summary).value();
  return outputs;
}

Outputs CheckOp(std::string_view library, const std::string& op,
                const Words& more) {
  return OpsieveWithOut(
      Words{"check", "--jobs", "1", "--load", Library(library), "--op", op} +
      more);
}

Ran RunPythonRepro(const Path& folder) {
  return Run({"python3", folder / "repro.py"});
}

Ran RunCppRepro(const Path& folder) {
  const std::string libraries = Path(OPSIEVE_TORCH_LIBRARY).parent_path();
  const std::string program = NewFolder() / "repro";
  const Ran built =
      Run({OPSIEVE_CXX, "-std=c++20", "-include",
           Path(OPSIEVE_BINARY_DIR) / "tests/repro.h", folder / "repro.cc",
           "-o", program, "-I", OPSIEVE_TORCH_INCLUDE_DIR, "-L", libraries,
           "-Wl,-rpath," + libraries, "-ltorch_cpu", "-lc10", "-ldl"});
  EXPECT_EQ(built.status, 0) << built.err;
  return Run({program});
}

}  // namespace opsieve::test
