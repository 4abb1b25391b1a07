// Holds one case to a subject's properties.

#ifndef OPSIEVE_PROPERTIES_JUDGE_H_
#define OPSIEVE_PROPERTIES_JUDGE_H_

#include <optional>
#include <string>

#include "core/failure.h"
#include "properties/trial.h"

namespace opsieve {

struct Verdict {
  std::optional<Failure> failure;
  // The case is meant to be valid, and the reference runs it.
  bool accepted = false;
  // Some element was neither right nor surely wrong.
  bool inconclusive = false;
  // Why nothing was checked, if so.
  std::string unsupported;
  KernelUse kernels;
  // The device is of no further use to this process.
  bool ends_worker = false;
  // The properties that the case was held to, and those of them that were
  // inconclusive.
  Properties checked;
  Properties undecided;
};

Verdict Judge(const Subject& subject, const Bench& bench, const Case& c,
              bool thorough);

// Empty if the reference does what the case expects, and else what it does. An
// edited case has lost its generator's guarantee of that.
std::string ReferenceObjection(const Subject& subject, const Bench& bench,
                               const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_JUDGE_H_
