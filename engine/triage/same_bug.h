// Decides whether two explained failures of one kernel are one bug.

#ifndef OPSIEVE_ENGINE_TRIAGE_SAME_BUG_H_
#define OPSIEVE_ENGINE_TRIAGE_SAME_BUG_H_

#include "engine/triage/ledger.h"

namespace opsieve {

// A learnt condition may be too narrow and one bug has many symptoms, so a
// failure that no finding covers is not yet proof of another bug.
bool IsSameBug(const Manifestation& a, const Manifestation& b);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_SAME_BUG_H_
