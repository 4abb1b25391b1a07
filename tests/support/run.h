// Runs opsieve and other programs as a user would.

#ifndef OPSIEVE_TESTS_SUPPORT_RUN_H_
#define OPSIEVE_TESTS_SUPPORT_RUN_H_

#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/json.h"
#include "engine/folder/files.h"

namespace opsieve::test {

using Words = std::vector<std::string>;

Words operator+(Words a, const Words& b);

// A new, empty folder, which is removed when the test program ends.
Path NewFolder();
// A file in such a folder.
Path NewFile(std::string_view name, std::string_view contents);

Path SourceFolder();
// As in "counted.cc:12", for the line of a source file that ends in the
// comment.
std::string PlaceOf(const Path& source, const std::string& comment);
Path OpsieveBinary();
// lib<name>.so, from examples/ or tests/ops/.
std::string Library(std::string_view name);

struct Ran {
  int status = 0;  // As a shell gives it.
  std::string out;
  std::string err;
};
Ran Run(const Words& command);
Ran Opsieve(const Words& arguments);

// A run of opsieve with an --out folder.
struct Outputs : Ran {
  // The summary's entries for new findings.
  std::vector<Json> New() const;
  // "property symptom" for each of those, sorted.
  Words Kinds() const;
  Path FolderOf(const Json& finding) const;
  std::string ReportOf(const Json& finding) const;
  Case CaseOf(const Json& finding) const;
  // The text of unreached.txt, or nothing.
  std::string Unreached() const;

  Path folder;
  Json summary;
};
Outputs OpsieveWithOut(const Words& arguments);

// `opsieve check` on one operator of a test library, with one job.
Outputs CheckOp(std::string_view library, const std::string& op,
                const Words& more = {});

// Runs a finding's repro.py, or compiles and runs its repro.cc.
Ran RunPythonRepro(const Path& folder);
Ran RunCppRepro(const Path& folder);

}  // namespace opsieve::test

#endif  // OPSIEVE_TESTS_SUPPORT_RUN_H_
