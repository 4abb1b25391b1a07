// What --load and --samples bring in.

#ifndef OPSIEVE_ENGINE_SELECTION_LOADING_H_
#define OPSIEVE_ENGINE_SELECTION_LOADING_H_

#include <string>
#include <vector>

#include "core/status.h"
#include "engine/selection/selection.h"

namespace opsieve {

// By name.
struct Loaded {
  std::vector<std::string> ops;  // Custom operators and users' subjects.
  std::vector<std::string> backends;
  std::vector<std::string> generators;
  // A line for each operator, or result, that its samples leave unchecked.
  std::vector<std::string> skipped;
};

// Loading a file again gives the same answer.
absl::StatusOr<Loaded> Load(const Selection& selection);

// Whether a file of samples may have the operator called: one that a library
// defines, or one of ATen's that is safe to call with made-up arguments.
bool MayBeSampled(std::string_view op);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_LOADING_H_
