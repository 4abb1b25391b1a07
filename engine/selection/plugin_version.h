// Keeps out plug-ins of another version, whose very loading could crash.

#ifndef OPSIEVE_ENGINE_SELECTION_PLUGIN_VERSION_H_
#define OPSIEVE_ENGINE_SELECTION_PLUGIN_VERSION_H_

#include <string>

#include "core/status.h"

namespace opsieve {

// Reads the mark of opsieve/version.h. A file that has none passes, and one
// that is no library is left for the loader to complain of.
absl::Status CheckBuiltForThisVersion(const std::string& library);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_PLUGIN_VERSION_H_
