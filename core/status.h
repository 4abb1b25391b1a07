// Early returns for absl::Status and absl::StatusOr.

#ifndef OPSIEVE_CORE_STATUS_H_
#define OPSIEVE_CORE_STATUS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define OPSIEVE_RETURN_IF_ERROR(expression) \
  if (absl::Status status_ = (expression); !status_.ok()) return status_

#define OPSIEVE_JOIN_TOKENS(a, b) a##b
#define OPSIEVE_JOIN(a, b) OPSIEVE_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define OPSIEVE_ASSIGN_OR_RETURN(target, expression)   \
  auto OPSIEVE_JOIN(result_, __LINE__) = (expression); \
  if (!OPSIEVE_JOIN(result_, __LINE__).ok()) {         \
    return OPSIEVE_JOIN(result_, __LINE__).status();   \
  }                                                    \
  target = *std::move(OPSIEVE_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace opsieve {

// An error whose message is one line for the user.
template <typename... Parts>
absl::Status UserError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_STATUS_H_
