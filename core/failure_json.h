// Failures as they travel between processes.

#ifndef OPSIEVE_CORE_FAILURE_JSON_H_
#define OPSIEVE_CORE_FAILURE_JSON_H_

#include "core/failure.h"
#include "core/json.h"

namespace opsieve {

Json ToJson(const Run& run);
Run ReadRun(const JsonNode& node);

Json ToJson(const ErrorMap& map);
ErrorMap ReadErrorMap(const JsonNode& node);

Json ToJson(const Failure& failure);
Failure ReadFailure(const JsonNode& node);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FAILURE_JSON_H_
