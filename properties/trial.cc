#include "properties/trial.h"

#include <utility>

#include "backends/formula_evaluator.h"
#include "core/transforms.h"
#include "properties/coarse.h"

namespace opsieve {

const Outcome& Trial::tested() {
  if (!tested_) {
    tested_ = RunTested(
        case_,
        {.check_inputs = subject_.properties.contains(Property::kMemory)});
  }
  return *tested_;
}

const Outcome& Trial::again() {
  if (!again_) {
    const bool memory = subject_.properties.contains(Property::kMemory);
    again_ = RunTested(case_, {.poison = memory ? kFinitePoison : kNanPoison,
                               .check_inputs = memory});
  }
  return *again_;
}

const Outcome& Trial::native() {
  if (!native_)
    native_ = RunReference(ReferenceCall(Plain(case_)), /*wide=*/false);
  return *native_;
}

const Case& Trial::exact() {
  if (!exact_) exact_ = ReferenceCall(Widened(Plain(case_)));
  return *exact_;
}

const Outcome& Trial::wide() {
  if (!wide_) wide_ = RunReference(exact(), /*wide=*/true);
  return *wide_;
}

const Outcome& Trial::functional() {
  if (!subject_.is_sibling() || subject_.backend->on_device) return native();
  if (!functional_)
    functional_ = RunReference(ReferenceCall(case_), /*wide=*/false);
  return *functional_;
}

bool Trial::Accepted() {
  if (subject_.is_sibling())
    return functional().returned() || native().returned();
  return (subject_.is_libtorch() && tested().returned()) ||
         native().returned() || (IsOnlyDefined() && wide().returned());
}

bool Trial::IsOnlyDefined() {
  return semantics().definition && !(*FindBackend(kReferenceBackend))
                                        ->implements(subject_.reference->name);
}

Case Trial::TestedCall(const Case& c) {
  if (!subject_.binding) return c;
  if (subject_.form() == Form::kFunctional ||
      subject_.form() == Form::kInPlace) {
    // A crash that the functional form has too is that form's finding.
    if (subject_.is_sibling()) functional();
    return subject_.binding->Call(c, {});
  }
  if (&c == &case_) return subject_.binding->Call(c, functional().results);
  return subject_.binding->Call(
      c, RunReference(ReferenceCall(Plain(c)), /*wide=*/false).results);
}

Case Trial::ReferenceCall(Case c) const {
  c.op = subject_.reference->name;
  c.like.clear();
  c.backend = kReferenceBackend;
  c.out = {};
  return c;
}

Outcome Trial::RunOnCpu() {
  Case call = TestedCall(case_);
  call.backend = kReferenceBackend;
  return RunReference(call, /*wide=*/false);
}

Outcome Trial::RunTested(const Case& c, RunOptions options) {
  // A backward pass is no case that could be stored in this one's place.
  const Stage stage =
      &c == &case_ || options.backward ? Stage::kTested : Stage::kTwin;
  if (stage == Stage::kTwin && bench_.is_fatal && bench_.is_fatal(c))
    return {Outcome::Kind::kUnsupported};
  // A kernel with a signature trusts its arguments.
  if (stage == Stage::kTwin && !subject_.Admits(c).ok())
    return {Outcome::Kind::kUnsupported};
  if (!subject_.binding) return Call({c, c, options, stage});
  return Call({TestedCall(c), c, options, stage});
}

Outcome Trial::RunReference(const Case& c, bool wide) {
  if (wide && semantics().definition) {
    return Evaluate(semantics().definition(c), c,
                    [&](Formula::Kind) -> const Outcome& { return native(); });
  }
  const bool is_kernel = !subject_.binding &&
                         bench_.tested == bench_.reference &&
                         subject_.op == subject_.reference->name;
  if (is_kernel && bench_.is_fatal && bench_.is_fatal(c)) {
    return {Outcome::Kind::kUnsupported, "",
            "it would repeat a crash or a hang"};
  }
  return Call({c,
               c,
               {.wide_default = wide},
               is_kernel ? Stage::kTwin : Stage::kReference});
}

Outcome Trial::Call(const PendingCall& pending) {
  if (lost_device_ && pending.stage != Stage::kReference)
    return {Outcome::Kind::kUnsupported, "", "the device is lost"};
  if (bench_.on_call) bench_.on_call(pending);
  Backend& backend =
      pending.stage == Stage::kReference ? *bench_.reference : *bench_.tested;
  RunOptions options = pending.options;
  // Samples do not show how work grows, so a call may be as costly as an
  // extreme one. It must then fail at once, and not pass for a hang.
  options.maybe_extreme = HasNoClass(*this);
  Outcome outcome = backend.Run(pending.call, options);
  if (bench_.on_return) bench_.on_return();
  kernels_.device |= outcome.kernels.device;
  kernels_.cpu |= outcome.kernels.cpu;
  lost_device_ |= outcome.ends_worker;
  if (incident_) return outcome;
  if (outcome.damage && subject_.properties.contains(Property::kMemory)) {
    incident_ = {.property = Property::kMemory,
                 .symptom = outcome.damage->symptom,
                 .message = outcome.damage->message,
                 .argument = outcome.damage->argument};
  } else if (outcome.kind == Outcome::Kind::kBroken) {
    // A trap on the device costs a worker, as one on the host does.
    incident_ = {.property = Property::kCrash,
                 .symptom = outcome.ends_worker ? Symptom::kSignal
                                                : Symptom::kInternalError,
                 .message = FirstLine(outcome.message),
                 .signature = Normalize(outcome.message),
                 .detail = outcome.message};
  } else {
    return outcome;
  }
  incident_->stage = pending.stage;
  incident_->run = pending.ToRun();
  return outcome;
}

Failure Trial::Fail(Property property, Symptom symptom, std::string message) {
  return {.property = property,
          .symptom = symptom,
          .message = std::move(message),
          .run = Run{TestedCall(case_)}};
}

}  // namespace opsieve
