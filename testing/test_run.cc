// Workers are forked, which is unsafe in a program that has started threads or
// a device. So each test gets a new process, as a death test does.

#include "opsieve/test_run.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <sstream>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "engine/commands/commands.h"
#include "engine/folder/out_folder.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

using Words = std::vector<std::string>;

// Names the test that a new process is for.
constexpr char kTestVariable[] = "OPSIEVE_TEST_PROCESS";
constexpr char kReplayVariable[] = "OPSIEVE_REPLAY";
// Begins what the new process says, after GoogleTest's own lines.
constexpr std::string_view kReportMark = "\n--- opsieve ---\n";

std::string Contents(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

// This program's command line, for just one test.
Words CommandFor(const std::string& test) {
  Words words = absl::StrSplit(Contents("/proc/self/cmdline"), '\0');
  words.pop_back();
  std::erase_if(words, [](const std::string& word) {
    return RE2::PartialMatch(word, "^--?gtest[-_]");
  });
  std::error_code error;
  words.at(0) = std::filesystem::read_symlink("/proc/self/exe", error);
  words.push_back("--gtest_filter=" + test);
  if (absl::StrContains(test, "DISABLED_"))
    words.emplace_back("--gtest_also_run_disabled_tests");
  return words;
}

// Without what would make the new process shard, repeat or write reports.
Words EnvironmentFor(const std::string& test) {
  Words variables = {absl::StrCat(kTestVariable, "=", test)};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!RE2::PartialMatch(*variable,
                           "^(GTEST_|XML_OUTPUT_FILE=|TESTBRIDGE_|"
                           "TEST_(PREMATURE_EXIT_FILE|SHARD_|TOTAL_SHARDS))"))
      variables.emplace_back(*variable);
  }
  return variables;
}

std::vector<char*> Pointers(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

absl::StatusOr<int> RunSubject(const std::string& test,
                               const TestSubject& subject,
                               const TestOptions& options) {
  if (options.cases < 1 || !(options.timeout_seconds > 0))
    return UserError("cases and timeout_seconds must be more than 0");
  Request request = {
      .selection = {.ops = {subject.name()}, .properties = options.properties},
      .known = options.known,
      .cases = options.cases,
      .seed = options.seed};
  // The test runner is the one to use more cores.
  request.campaign.jobs = 1;
  request.campaign.timeout = absl::Seconds(options.timeout_seconds);
  if (const char* stored = std::getenv(kReplayVariable)) {
    request.paths = {stored};
    return Replay(request);
  }
  request.out = std::filesystem::absolute(options.out) / FileNameOf(test);
  request.replay = CommandFor(test);
  request.replay.insert(request.replay.begin(),
                        {"env", absl::StrCat(kReplayVariable, "=", kCaseFile)});
  return Check(request);
}

[[noreturn]] void Serve(const std::string& test, const TestSubject& subject,
                        const TestOptions& options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::fflush(nullptr);
  std::cout << kReportMark << std::flush;
  absl::StatusOr<int> findings;
  // main() may have used OpenMP, whose pool a fork would wait on for ever. A
  // new thread has no pool.
  std::thread([&] { findings = RunSubject(test, subject, options); }).join();
  if (!findings.ok())
    std::cout << "opsieve: " << findings.status().message() << '\n';
  std::cout.flush();
  std::fflush(nullptr);
  _exit(findings.ok() && *findings == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Its wait status. All that it prints goes to `log`.
absl::StatusOr<int> RunAgain(const std::string& test, int log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup destroy = [&] {
    posix_spawn_file_actions_destroy(&actions);
  };
  posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  Words command = CommandFor(test);
  Words environment = EnvironmentFor(test);
  pid_t pid;
  if (const int error =
          posix_spawn(&pid, "/proc/self/exe", &actions, nullptr,
                      Pointers(command).data(), Pointers(environment).data()))
    return absl::ErrnoToStatus(error, "cannot start the test program again");
  int status;
  while (waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) return absl::ErrnoToStatus(errno, "cannot wait for it");
  }
  return status;
}

}  // namespace

TestResult RunAsTest(const std::string& test, const TestSubject& subject,
                     const TestOptions& options) {
  if (const char* wanted = std::getenv(kTestVariable)) {
    if (wanted == test) Serve(test, subject, options);
    return {true};  // A main() that ignores the filter runs the others too.
  }
  const int log = memfd_create("opsieve test log", MFD_CLOEXEC);
  const absl::Cleanup close_log = [log] { close(log); };
  const absl::StatusOr<int> status = RunAgain(test, log);
  if (!status.ok()) return {false, std::string(status.status().message())};
  std::string said = Contents(absl::StrCat("/proc/self/fd/", log));
  const size_t mark = said.find(kReportMark);
  if (mark == std::string::npos)
    return {false,
            "Started again, the program never reached this test:\n" + said};
  said.erase(0, mark + kReportMark.size());
  if (WIFSIGNALED(*status))
    absl::StrAppend(&said, "opsieve ended: ", strsignal(WTERMSIG(*status)),
                    "\n");
  return {*status == 0, said};
}

}  // namespace opsieve
