// A document (see document.h) as the files that people and CI systems read.

#ifndef OPSIEVE_ENGINE_REPORTS_FORMATS_H_
#define OPSIEVE_ENGINE_REPORTS_FORMATS_H_

#include <string>

#include "core/json.h"

namespace opsieve {

inline constexpr char kPageFile[] = "report.html";

// One page that needs no other file.
std::string ToHtml(const Json& document);

// A suite for each back end, and a test for each operator.
std::string ToJUnit(const Json& document);

// Always within the 1 MiB that GitHub takes as a job's summary.
std::string ToMarkdown(const Json& document);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_FORMATS_H_
