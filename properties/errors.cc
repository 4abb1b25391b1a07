// errors: an invalid case raises, with the right type and message.

#include <map>
#include <memory>

#include "absl/base/no_destructor.h"
#include "properties/checks.h"
#include "re2/re2.h"

namespace opsieve {

bool RaisedAsExpected(const Outcome& outcome, const Expectation& expect) {
  static absl::NoDestructor<std::map<std::string, std::unique_ptr<RE2>>>
      compiled;
  std::unique_ptr<RE2>& regex = (*compiled)[expect.pattern];
  if (!regex) regex = std::make_unique<RE2>(expect.pattern);
  // As Python's isinstance has it.
  const bool is_subclass = expect.error_type == "RuntimeError" &&
                           outcome.error_type == "NotImplementedError";
  return outcome.kind == Outcome::Kind::kRefused &&
         (expect.error_type.empty() ||
          outcome.error_type == expect.error_type || is_subclass) &&
         RE2::PartialMatch(outcome.message, *regex);
}

Failure AcceptedInvalid(Trial& trial, Property property) {
  const std::string& cause = trial.c().expect.cause;
  Failure failure =
      trial.Fail(property, Symptom::kAccepted,
                 absl::StrCat("accepted an invalid call (", cause, ")"));
  failure.signature = cause;
  return failure;
}

std::optional<Failure> CheckErrors(Trial& trial) {
  const Subject& subject = trial.subject();
  const Expectation& expect = trial.c().expect;
  const Outcome& outcome = trial.tested();
  // A sibling owes its own message only for a rule that is about `out`. It may
  // notice something else first, and need not refuse what its functional takes.
  const bool is_cpu_kernel =
      subject.is_libtorch() && !subject.is_device_kernel();
  const bool is_own_rule =
      is_cpu_kernel && (!subject.is_sibling() || trial.c().out.dtype);
  if (expect.libtorch_only && !is_cpu_kernel) return std::nullopt;
  if (outcome.returned()) {
    const bool excused = subject.is_device_kernel()
                             ? trial.RunOnCpu().returned()
                             : !is_own_rule && trial.functional().returned();
    if (excused) return std::nullopt;
    return AcceptedInvalid(trial, Property::kErrors);
  }
  trial.checked.insert(Property::kErrors);
  if (!is_own_rule || RaisedAsExpected(outcome, expect)) return std::nullopt;
  Failure failure =
      trial.Fail(Property::kErrors, Symptom::kWrongError,
                 absl::StrCat("raised ", outcome.error_type, " \"",
                              FirstLine(outcome.message), "\" for ",
                              expect.cause, ", and not ", expect.error_type,
                              " \"", expect.pattern, "\""));
  failure.signature = expect.cause;
  return failure;
}

}  // namespace opsieve
