// From one failing case to a confirmed, small and explained one.

#ifndef OPSIEVE_ENGINE_TRIAGE_TRIAGE_H_
#define OPSIEVE_ENGINE_TRIAGE_TRIAGE_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "core/json.h"
#include "engine/selection/selection.h"
#include "engine/triage/explain.h"

namespace opsieve {

// What triage has learnt so far.
struct Diagnosis {
  Case c;
  Failure failure;
  // Null if the case was not shrunk and explained.
  std::optional<Explanation> explanation;
  // It failed in `failures` of `runs` runs.
  int failures = 1;
  int runs = 1;
  // What the reference says to an extreme case.
  std::string refusal;
  // Of the case before it was shrunk, which shows their pattern better.
  ErrorMap first_errors;
  std::string isa;  // As --isa gave it.

  bool flaky() const { return failures < runs; }
};

Json ToJson(const Diagnosis& diagnosis);
Diagnosis ReadDiagnosis(const JsonNode& node);

struct TriageOptions {
  BackendOptions backend;
  absl::Duration timeout;
  // The wait after which the worker was thought to hang.
  absl::Duration patience;
  bool shrink = true;
  // Failures that are already accounted for, which shrinking must not slip
  // into.
  std::function<bool(const Failure&, const Case&)> is_accounted_for;
};

// Calls `report` with ever better diagnoses, so that an interruption loses
// little. Never calls it if a suspected hang was only a slow case that passes.
void Triage(const Unit& unit, const Sample& sample, const Failure& failure,
            const TriageOptions& options,
            const std::function<void(const Diagnosis&)>& report);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_TRIAGE_TRIAGE_H_
