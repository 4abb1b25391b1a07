// Turns a worker's death into a failure.

#ifndef OPSIEVE_ENGINE_WORKERS_POSTMORTEM_H_
#define OPSIEVE_ENGINE_WORKERS_POSTMORTEM_H_

#include <csignal>
#include <string_view>

#include "core/failure.h"
#include "engine/workers/slot.h"

namespace opsieve {

// Makes a worker record where it stands, as a crash would.
inline constexpr int kStackSignal = SIGUSR2;

// In the worker: from now on, a fatal signal fills `record` and exits. One of
// opsieve's breakpoints does not.
void RecordCrashesIn(CrashRecord& record);

// In its parent, whose addresses are the same. `status` is waitpid's and `log`
// is the end of what the worker printed.
Failure Postmortem(const CrashRecord& record, int status, std::string_view log);

// Whether the worker died of a SIGTRAP that its handler never saw, since the
// kernel had blocked the signal or taken it over.
bool MissedTrap(const Failure& failure, const CrashRecord& record);

// The frames of the record, a line each.
std::string StackText(const CrashRecord& record);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_WORKERS_POSTMORTEM_H_
