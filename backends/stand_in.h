// Back ends that are another way to compute LibTorch's operators on the CPU's
// tensors, such as a decomposition or a compiler.

#ifndef OPSIEVE_BACKENDS_STAND_IN_H_
#define OPSIEVE_BACKENDS_STAND_IN_H_

#include <functional>
#include <string>
#include <string_view>

#include "backends/backend.h"

namespace opsieve {

struct StandIn {
  std::string name;
  std::string description;
  std::function<bool(std::string_view op)> implements;
  // In a worker: defines an operator with the schema of `op`, whose kernel does
  // the work, and returns its name. So inputs and results are built, guarded
  // and read just as on `cpu`.
  std::function<absl::StatusOr<std::string>(std::string_view op)> define;
  Properties properties;
  EnumSet<Expect> cases;  // The kinds that it is given.
  Precision precision;
  bool slow_to_start = false;
};

// It is judged as a device is: it has its own wording and its own limits.
void RegisterStandIn(StandIn stand_in);

bool IsStandIn(const BackendInfo& backend);

// Whether a call is slow unless it differs from the last only in its values.
inline bool CompilesEachCall(const BackendInfo& backend) {
  return backend.slow_to_start && IsStandIn(backend);
}

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_STAND_IN_H_
