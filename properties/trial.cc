#include "properties/trial.h"

#include <utility>

#include "core/transforms.h"

namespace opsieve {

const Outcome& Trial::tested() {
  if (!tested_) {
    tested_ = RunTested(
        case_,
        {.check_inputs = subject_.properties.contains(Property::kMemory)});
  }
  return *tested_;
}

const Outcome& Trial::native() {
  if (!native_)
    native_ = RunReference(ReferenceCall(Plain(case_)), /*wide=*/false);
  return *native_;
}

const Outcome& Trial::wide() {
  if (!wide_)
    wide_ = RunReference(ReferenceCall(Widened(Plain(case_))), /*wide=*/true);
  return *wide_;
}

const Outcome& Trial::functional() {
  if (!subject_.is_sibling()) return native();
  if (!functional_)
    functional_ = RunReference(ReferenceCall(case_), /*wide=*/false);
  return *functional_;
}

bool Trial::Accepted() {
  if (subject_.is_sibling()) return functional().returned();
  return (subject_.is_libtorch() && tested().returned()) || native().returned();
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

Outcome Trial::RunTested(const Case& c, RunOptions options) {
  if (!subject_.binding)
    return Call(*bench_.tested, c, options, /*in_reference=*/false);
  return Call(*bench_.tested, TestedCall(c), options, /*in_reference=*/false);
}

Outcome Trial::RunReference(const Case& c, bool wide) {
  return Call(*bench_.reference, c, {.wide_default = wide},
              /*in_reference=*/true);
}

Outcome Trial::Call(Backend& backend, const Case& call,
                    const RunOptions& options, bool in_reference) {
  // Where the kernel is the reference, it makes no sense to tell them apart.
  in_reference &=
      subject_.binding.has_value() || bench_.tested != bench_.reference;
  if (bench_.on_call) bench_.on_call(call, options, in_reference);
  Outcome outcome = backend.Run(call, options);
  if (incident_) return outcome;
  if (outcome.damage && subject_.properties.contains(Property::kMemory)) {
    incident_ = {.property = Property::kMemory,
                 .symptom = outcome.damage->symptom,
                 .message = outcome.damage->message,
                 .argument = outcome.damage->argument};
  } else if (outcome.kind == Outcome::Kind::kBroken) {
    incident_ = {.property = Property::kCrash,
                 .symptom = Symptom::kInternalError,
                 .message = FirstLine(outcome.message),
                 .signature = Normalize(outcome.message),
                 .detail = outcome.message};
  } else {
    return outcome;
  }
  incident_->in_reference = in_reference;
  incident_->run = {call, options};
  return outcome;
}

Failure Trial::Fail(Property property, Symptom symptom, std::string message) {
  return {.property = property,
          .symptom = symptom,
          .message = std::move(message),
          .run = Run{TestedCall(case_)}};
}

}  // namespace opsieve
