// The properties, one file each. A check may assume that the trial has had no
// incident, and what `judge.cc` lists for it.

#ifndef OPSIEVE_PROPERTIES_CHECKS_H_
#define OPSIEVE_PROPERTIES_CHECKS_H_

#include <optional>

#include "core/failure.h"
#include "properties/trial.h"

namespace opsieve {

std::optional<Failure> CheckErrors(Trial& trial);
std::optional<Failure> CheckAgreement(Trial& trial);
std::optional<Failure> CheckAllWritten(Trial& trial);
std::optional<Failure> CheckPoisonUnread(Trial& trial);
std::optional<Failure> CheckGuardPages(Trial& trial);
std::optional<Failure> CheckVariants(Trial& trial);
std::optional<Failure> CheckLayout(Trial& trial);
std::optional<Failure> CheckBits(Trial& trial);
std::optional<Failure> CheckAliasing(Trial& trial);
std::optional<Failure> CheckDeterminism(Trial& trial);
std::optional<Failure> CheckSlices(Trial& trial);
std::optional<Failure> CheckGradient(Trial& trial);
std::optional<Failure> CheckBackwardLayouts(Trial& trial);
std::optional<Failure> CheckMeta(Trial& trial);

// Whether the outcome is an error with the expected type and message.
bool RaisedAsExpected(const Outcome& outcome, const Expectation& expect);

// The failure of a kernel that took an invalid case.
Failure AcceptedInvalid(Trial& trial, Property property);

// What results must satisfy where their values are open.
std::optional<Failure> CheckInvariants(Trial& trial, Property property);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_CHECKS_H_
