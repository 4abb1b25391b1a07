// What the reports say, worked out once for all of their formats.

#ifndef OPSIEVE_ENGINE_REPORTS_DOCUMENT_H_
#define OPSIEVE_ENGINE_REPORTS_DOCUMENT_H_

#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "engine/folder/files.h"

namespace opsieve {

// The status of an operator, and of each of its properties.
inline constexpr char kFailed[] = "failed";
inline constexpr char kUnconfirmed[] = "unconfirmed";
inline constexpr char kKnown[] = "known";
inline constexpr char kInconclusive[] = "inconclusive";
inline constexpr char kUnsupported[] = "unsupported";
inline constexpr char kNeverRan[] = "never ran";
inline constexpr char kPassed[] = "passed";

// All of its text is UTF-8 that XML allows. Operators name their findings by
// position.
Json DocumentOf(const Json& summary, const Path& folder);

// "2 new findings, 1 known".
std::string VerdictOf(const Json& summary);
// "Checked 2,000 cases of 2 operators in ...".
std::string TotalsOf(const Json& summary);
// What a reader must know so as not to overrate the verdict.
std::vector<std::string> NotesOn(const Json& summary);

// At most about `bytes` of UTF-8.
std::string Shortened(std::string_view text, size_t bytes);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_DOCUMENT_H_
