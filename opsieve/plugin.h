// What a plug-in needs to add back ends, generators and properties.
// docs/reference/cpp.md is the manual. Unlike the other headers of this folder,
// these may change with any version.

#ifndef OPSIEVE_OPSIEVE_PLUGIN_H_
#define OPSIEVE_OPSIEVE_PLUGIN_H_

// IWYU pragma: begin_exports
#include "backends/backend.h"
#include "backends/host_arrays.h"
#include "core/fill.h"
#include "core/transforms.h"
#include "generators/arguments.h"
#include "generators/declarations.h"
#include "generators/gen.h"
#include "properties/added.h"
#include "properties/dense.h"
// IWYU pragma: end_exports

namespace opsieve {

// At namespace scope, calls `add` as the library is loaded.
struct Plugin {
  explicit Plugin(void (*add)()) { add(); }
};

}  // namespace opsieve

#endif  // OPSIEVE_OPSIEVE_PLUGIN_H_
