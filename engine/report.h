// A finding as text for people.

#ifndef OPSIEVE_ENGINE_REPORT_H_
#define OPSIEVE_ENGINE_REPORT_H_

#include <span>
#include <string>

#include "engine/ledger.h"

namespace opsieve {

// Where a finding's folder has the case of manifestation `i`.
std::string CaseFileName(size_t i);

// "mylib::add on cpu: agreement: 1 of 2 elements is wrong".
std::string Headline(const Entry& entry);

// `replay` is the command that runs the case again.
std::string Report(const Entry& entry, std::span<const std::string> replay);

// Without control characters, with which a kernel's message could drive the
// terminal.
std::string Printable(std::string text);

// Words as a shell would need them typed.
std::string ShellCommand(std::span<const std::string> words);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORT_H_
