// The `opsieve` command.

#ifndef OPSIEVE_CLI_COMMAND_LINE_H_
#define OPSIEVE_CLI_COMMAND_LINE_H_

#include <string>
#include <vector>

#include "engine/commands/commands.h"

namespace opsieve {

// Returns the exit status: 0 for no new finding, 1 for new findings, and 2 for
// a usage or set-up error.
[[gnu::visibility("default")]] int Main(int argc, char** argv);

// The flags of `replay`, for a fuzz target.
absl::StatusOr<Request> ParseRunFlags(const std::vector<std::string>& words);

}  // namespace opsieve

#endif  // OPSIEVE_CLI_COMMAND_LINE_H_
