#include "engine/selection/jagged_backends.h"

#include <utility>

#include "engine/reports/jagged_repro.h"
#include "generators/jagged/operators.h"
#include "properties/jagged/judge.h"

namespace opsieve {

void RegisterJaggedBackends(std::string runner) {
  SetJaggedRunner(std::move(runner));
  for (const std::string_view name : {kJaggedBackend, kStridedNestedBackend}) {
    RegisterBackend({.name = std::string(name),
                     .has_views = name == kJaggedBackend,
                     .implements =
                         [](std::string_view op) {
                           return jagged::FindKind(op) != nullptr;
                         },
                     .fit = jagged::Fit,
                     .start =
                         [name](const BackendOptions& options) {
                           return StartNestedBackend(name, options);
                         }});
  }
}

}  // namespace opsieve
