// The runs that judging one case takes. Each is made once, when first needed.

#ifndef OPSIEVE_PROPERTIES_TRIAL_H_
#define OPSIEVE_PROPERTIES_TRIAL_H_

#include <functional>
#include <optional>
#include <string>

#include "backends/backend.h"
#include "core/failure.h"
#include "properties/subject.h"

namespace opsieve {

struct PendingCall {
  Run ToRun() const {
    return {call, options,
            stage == Stage::kTwin ? std::optional(source) : std::nullopt};
  }

  const Case& call;
  const Case& source;  // As it was before binding.
  const RunOptions& options;
  Stage stage;
};

// The started back ends of one process.
struct Bench {
  Backend* tested = nullptr;
  Backend* reference = nullptr;
  // Hears of each call before it is made, in case it never returns.
  std::function<void(const PendingCall&)> on_call;
  std::function<void()> on_return;
  // Whether a derived case is known to cost a worker. May be null.
  std::function<bool(const Case&)> is_fatal;
};

class Trial {
 public:
  // A `thorough` trial also takes the slow runs that are otherwise sampled.
  Trial(const Subject& subject, const Bench& bench, const Case& c,
        bool thorough)
      : subject_(subject), bench_(bench), case_(c), thorough_(thorough) {}

  const Subject& subject() const { return subject_; }
  const Bench& bench() const { return bench_; }
  const Semantics& semantics() const { return *subject_.semantics; }
  const Case& c() const { return case_; }
  bool thorough() const { return thorough_; }
  Compare CompareOf(size_t output) const {
    return semantics().CompareOf(case_, output);
  }

  // The kernel under test.
  const Outcome& tested();
  // The same call once more, and with the other poison if `memory` is checked.
  const Outcome& again();
  // The reference on plain tensors: at the case's dtypes, and in float64.
  const Outcome& native();
  const Outcome& wide();
  // The call that gives `wide`.
  const Case& exact();
  // The operator that the kernel stands for, on the case's own layouts.
  // For a device, on plain ones: the CPU's faults with others are not its own.
  const Outcome& functional();
  // Whether the reference takes the case.
  bool Accepted();
  // The CPU has no kernel for the reference, so `wide` is all that there is.
  bool IsOnlyDefined();

  // The very call that a device got.
  Outcome RunOnCpu();
  Outcome RunTested(const Case& c, RunOptions options = {});
  // `c` must be plain already.
  Outcome RunReference(const Case& c, bool wide);

  // The calls that those make, as evidence.
  Case TestedCall(const Case& c);
  Case ReferenceCall(Case c) const;

  // A failure of the tested call, with that call as evidence.
  Failure Fail(Property property, Symptom symptom, std::string message);

  // The first internal error or damaged memory of any run.
  std::optional<Failure>& incident() { return incident_; }

  // In any run so far.
  KernelUse kernels() const { return kernels_; }
  bool lost_device() const { return lost_device_; }

  // Those for which something was compared. Many checks pass over most cases.
  Properties checked;
  bool inconclusive = false;
  bool rightly_refused = false;  // A valid case that this form cannot hold.
  std::string unsupported;       // Why the case could not be judged.

 private:
  Outcome Call(const PendingCall& pending);

  const Subject& subject_;
  const Bench& bench_;
  const Case& case_;
  bool thorough_;
  KernelUse kernels_;
  bool lost_device_ = false;
  std::optional<Case> exact_;
  std::optional<Outcome> tested_;
  std::optional<Outcome> again_;
  std::optional<Outcome> native_;
  std::optional<Outcome> wide_;
  std::optional<Outcome> functional_;
  std::optional<Failure> incident_;
};

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_TRIAL_H_
