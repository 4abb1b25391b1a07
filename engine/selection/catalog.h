// Which operators can be tested, and against what.

#ifndef OPSIEVE_ENGINE_SELECTION_CATALOG_H_
#define OPSIEVE_ENGINE_SELECTION_CATALOG_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "backends/binding.h"

namespace opsieve {

// The operators that have a generator, with their out= and in-place forms, as
// far as the back end implements them.
std::vector<std::string> BundledOperators(const BackendInfo& backend);

// The operator with a generator that `op` is held to: `like` if that is given,
// and else `op` itself, its functional form, or the ATen operator that has the
// same name and the same parameters.
absl::StatusOr<Like> ReferenceOf(std::string_view op, std::string_view like);

// "unknown operator ...", with the names in `known` that are closest to it.
absl::Status UnknownOperator(std::string_view op,
                             std::span<const std::string> known);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_CATALOG_H_
