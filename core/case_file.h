// The text of a case file: one case, or one on each line.

#ifndef OPSIEVE_CORE_CASE_FILE_H_
#define OPSIEVE_CORE_CASE_FILE_H_

#include <string_view>
#include <vector>

#include "core/case.h"

namespace opsieve {

// Whether a file with no telling name is meant as one.
bool LooksLikeCases(std::string_view text);

absl::StatusOr<std::vector<Case>> ParseCases(std::string_view text);

// Whether an operator of PyTorch's reads or writes a file that its arguments
// name. No case file and no script may call these.
bool TouchesFiles(std::string_view op);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CASE_FILE_H_
