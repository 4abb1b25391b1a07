#include "properties/subject.h"

#include <algorithm>

#include "properties/added.h"
#include "properties/jagged/judge.h"

namespace opsieve {

absl::Status Subject::Admits(const Case& c) const {
  const absl::Status status =
      signature ? signature->check(c) : absl::OkStatus();
  return status.ok()
             ? status
             : UserError("it is outside the signature: ", status.message());
}

std::string WhyNot(Property property, const Subject& subject) {
  using enum Property;
  if (AddedProperties().contains(property)) {
    const auto& applies = AddedProperties().at(property).applies;
    return !applies || applies(subject) ? "" : "its plug-in says so";
  }
  if (TakesJagged(*subject.backend)) return jagged::WhyNot(property, subject);
  const Semantics& semantics = *subject.semantics;
  if (subject.backend->lacks.contains(property)) {
    return property == kMeta ? "that is for the back ends fake and meta"
                             : "the back end has nothing to show for it";
  }
  if (property == kMeta) return "";
  if (Properties{kCrash, kErrors, kMemory}.contains(property)) return "";
  if (property == kVariants)
    return subject.is_sibling() ? "" : "it is no out= or in-place form";
  if (subject.is_sibling()) return "checked on the functional form";
  if (property == kAliasing && !subject.backend->has_views)
    return "the back end has no views";
  if (Properties{kBits, kGradient}.contains(property) &&
      !subject.backend->uses_dispatcher) {
    return "the back end does not take LibTorch's tensors";
  }
  const bool takes_tensors = std::ranges::any_of(
      subject.reference->parameters,
      [](const Parameter& p) { return p.type <= Type::kOptionalTensors; });
  if (!takes_tensors && property != kAgreement && property != kDeterminism)
    return "it takes no tensor";
  if (property == kSlices && !semantics.slicings)
    return "it has no independent entries";
  if (property == kAliasing && semantics.may_copy && semantics.may_alias)
    return "it may give a view or a copy";
  if (property == kAliasing && subject.form() != Form::kFunctional)
    return "it writes into its arguments";
  if (property != kGradient) return "";
  if (!subject.is_libtorch() && !FindSchema(subject.op)->has_autograd_kernel)
    return "it has no backward";
  return semantics.entropy ? "it is random" : semantics.no_gradient;
}

}  // namespace opsieve
