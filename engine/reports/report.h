// A finding as text for people.

#ifndef OPSIEVE_ENGINE_REPORTS_REPORT_H_
#define OPSIEVE_ENGINE_REPORTS_REPORT_H_

#include <span>
#include <string>

#include "engine/triage/ledger.h"

namespace opsieve {

// Where a finding's folder has the case of manifestation `i`.
std::string CaseFileName(size_t i);

// "mylib::add on cpu: agreement: 1 of 2 elements is wrong".
std::string Headline(const Entry& entry);

// `replay` is the command that runs the case again.
std::string Report(const Entry& entry, std::span<const std::string> replay);

// Views of a report's text.
struct ReportParts {
  std::string_view headline;
  std::string_view body;
  std::string_view replay;  // The command. Empty if it has none.
};
ReportParts SplitReport(std::string_view report);

// The report of a finding that has moved, so that its case is `case_file`, and
// that has gained the manifestations from `first_added` on.
std::string MovedReport(std::string_view report, const Entry& entry,
                        size_t first_added, const Path& case_file);

// "self.rank = 2 and dim = 0".
std::string InWords(const Condition& condition);

// Without control characters, with which a kernel's message could drive the
// terminal.
std::string Printable(std::string text);

// Words as a shell would need them typed.
std::string ShellCommand(std::span<const std::string> words);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_REPORT_H_
