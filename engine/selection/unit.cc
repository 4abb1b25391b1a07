// Makes one unit.

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/case_text.h"
#include "core/fuzz_input.h"
#include "engine/selection/catalog.h"
#include "engine/selection/selection.h"
#include "generators/jagged/operators.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

absl::Status Prefixed(std::string_view prefix, const absl::Status& status) {
  return status.ok() ? status : UserError(prefix, ": ", status.message());
}

absl::StatusOr<Domain> DomainOf(const Selection& selection) {
  Domain domain;
  for (const std::string& name : selection.dtypes) {
    const absl::StatusOr<DType> dtype = FromName<DType>(name);
    OPSIEVE_RETURN_IF_ERROR(Prefixed("--dtype", dtype.status()));
    domain.all.dtypes.insert(*dtype);
  }
  for (const std::string& name : selection.layouts) {
    OPSIEVE_RETURN_IF_ERROR(Prefixed("--layout", domain.AllowLayout(name)));
  }
  OPSIEVE_RETURN_IF_ERROR(Prefixed(
      "--domain", domain.Narrow(absl::StrJoin(selection.domains, ","))));
  return domain;
}

template <typename Enum>
absl::Status NarrowTo(EnumSet<Enum> selected, EnumSet<Enum> own,
                      std::string_view op, EnumSet<Enum>& result) {
  if (selected.empty() || own.empty()) return absl::OkStatus();
  result = selected & own;
  if (!result.empty()) return absl::OkStatus();
  return UserError(op, " takes only ", absl::StrJoin(Names(own), ", "));
}

// Clauses add to each other's sets, but flags must narrow a subject's own.
absl::StatusOr<Domain> DomainOf(Selection selection, const UserSubject& user) {
  const SubjectSpec& spec = user.spec;
  Domain own;
  OPSIEVE_RETURN_IF_ERROR(
      Prefixed(spec.name + ": domain", own.Narrow(spec.domain)));
  OPSIEVE_ASSIGN_OR_RETURN(const Domain selected, DomainOf(selection));
  if (!spec.domain.empty())
    selection.domains.insert(selection.domains.begin(), spec.domain);
  OPSIEVE_ASSIGN_OR_RETURN(Domain domain, DomainOf(selection));
  const auto narrow = [&](const Limits& a, const Limits& b, Limits& both) {
    both.rank = a.rank & b.rank;
    both.size = a.size & b.size;
    both.multiple = std::lcm(a.multiple, b.multiple);
    both.last_multiple = std::lcm(a.last_multiple, b.last_multiple);
    OPSIEVE_RETURN_IF_ERROR(
        NarrowTo(a.dtypes, b.dtypes, spec.name, both.dtypes));
    return NarrowTo(a.layouts, b.layouts, spec.name, both.layouts);
  };
  OPSIEVE_RETURN_IF_ERROR(narrow(selected.all, own.all, domain.all));
  for (auto& [name, limits] : domain.named)
    OPSIEVE_RETURN_IF_ERROR(narrow(selected.For(name), own.For(name), limits));
  return domain;
}

absl::StatusOr<Like> TwinOf(const UserSubject& user, std::string_view like) {
  OPSIEVE_RETURN_IF_ERROR(CheckUsable(user));
  const SubjectSpec& spec = user.spec;
  if (!user.signature)
    return ReferenceOf(spec.name, like.empty() ? spec.like : like);
  if (like.empty()) return Like{spec.name};
  return UserError(spec.name, " has a signature, so --like is not for it");
}

Selection WithPrecisionOf(const SubjectSpec& spec, Selection selection) {
  selection.precision.relative += spec.relative_error;
  selection.precision.absolute += spec.absolute_error;
  selection.precision.flushes_subnormals |= spec.flushes_subnormals;
  return selection;
}

const Semantics* SemanticsOf(std::string_view op) {
  return &FindOperator(op)->semantics;
}

SignatureChecks ChecksOf(const Signature* signature) {
  return {[=](const Case& c) { return signature->Check(c); },
          [=](const Case& c) { return signature->VariablesOf(c).value(); }};
}

// What a signature declares, the kernel may not refuse.
void Declare(const Signature& signature, Limits& limits) {
  if (limits.dtypes.empty()) limits.dtypes = signature.dtypes;
  if (!limits.layouts.empty()) return;
  Layouts all;
  for (const Signature::Argument& argument : signature.arguments) {
    if (argument.kind != Signature::Kind::kTensor) continue;
    if (argument.layouts.empty()) return;
    all = all | argument.layouts;
    if (argument.rows) all.insert(Layout::kGapped);
  }
  limits.layouts = all;
}

// Puts pins in the form of their parameters, so that generators know them.
absl::Status FitPins(const Schema& schema, std::vector<Argument>& pins) {
  for (auto& [name, value] : pins) {
    const Parameter* parameter = schema.Find(name);
    if (parameter == nullptr)
      return UserError(schema.name, " has no argument \"", name, "\" to pin");
    const std::optional<Value> fitted = parameter->Coerce(value);
    if (!fitted) {
      return UserError(schema.name, " takes ", Name(parameter->type), " for \"",
                       name, "\", not ", Describe(value));
    }
    value = *fitted;
  }
  return absl::OkStatus();
}

absl::Status FitToBackend(const BackendInfo& backend, Domain& domain) {
  Limits& all = domain.all;
  if (backend.placed ? !(all.layouts - Layouts{Layout::kContiguous}).empty()
                     : !all.storages.empty() || !all.packings.empty()) {
    return UserError("back end ", backend.name,
                     backend.placed ? " has storages and packings, not strides"
                                    : " has strides, not storages or packings");
  }
  domain.placed = backend.placed;
  if (backend.dtypes == DTypes::All()) return absl::OkStatus();
  all.dtypes =
      all.dtypes.empty() ? backend.dtypes : all.dtypes & backend.dtypes;
  if (!all.dtypes.empty()) return domain.Narrow("");
  return UserError("back end ", backend.name, " takes only ",
                   absl::StrJoin(Names(backend.dtypes), ", "));
}

absl::StatusOr<Properties> PropertiesOf(const Selection& selection,
                                        const Subject& subject) {
  // A crash cannot be overlooked, so that property is always on.
  Properties wanted = selection.properties.empty()
                          ? Properties::All()
                          : Properties{Property::kCrash};
  for (const std::string& name : selection.properties) {
    const absl::StatusOr<Property> property = FromName<Property>(name);
    OPSIEVE_RETURN_IF_ERROR(Prefixed("--property", property.status()));
    wanted.insert(*property);
  }
  Properties properties;
  for (const Property property : wanted.values()) {
    if (WhyNot(property, subject).empty()) properties.insert(property);
  }
  return properties;
}

Bits BitsFor(const Selection& selection, const Subject& subject) {
  const bool asked_for =
      std::ranges::contains(selection.properties, Name(Property::kBits));
  if (!asked_for && !selection.properties.empty()) return Bits::kNone;
  // Hardly any caller hands a custom operator a neg view.
  return asked_for || subject.is_libtorch() ? Bits::kAll : Bits::kConj;
}

}  // namespace

std::optional<Case> Unit::Draw(Choices& choices) const {
  std::optional<Case> c = Generate(target, choices);
  if (!c) return c;
  c->op = subject.op;
  c->like = like;
  c->backend = subject.backend->name;
  if (subject.backend->fit && !subject.backend->fit(*c, choices))
    return std::nullopt;
  return c;
}

std::optional<Sample> Unit::Draw(std::span<const Choice> given,
                                 std::optional<uint64_t> seed) const {
  Choices choices(given, seed);
  std::optional<Case> c = Draw(choices);
  if (!c) return std::nullopt;
  return Sample{*std::move(c), std::move(choices).tape()};
}

DTypes Unit::dtypes() const {
  const DTypes declared = target.domain.all.dtypes;
  return declared.empty() ? target.op->dtypes : target.op->dtypes & declared;
}

std::string InputHeaderOf(const Unit& unit) {
  return InputHeader(unit.subject.backend->name, unit.subject.op, unit.like);
}

absl::StatusOr<Unit> MakeUnit(const Selection& flags, std::string_view backend,
                              std::string_view op, std::string_view like_text) {
  const UserSubject* user = FindUserSubject(op);
  const Selection selection = user ? WithPrecisionOf(user->spec, flags) : flags;
  Unit unit;
  Subject& subject = unit.subject;
  subject.op = op;
  OPSIEVE_ASSIGN_OR_RETURN(subject.backend, FindBackend(backend));
  OPSIEVE_ASSIGN_OR_RETURN(
      Like like, user ? TwinOf(*user, like_text) : ReferenceOf(op, like_text));
  if (!subject.backend->implements(op))
    return UserError("back end ", backend, " does not implement ", op);
  unit.target.op = FindOperator(like.op);
  subject.semantics = &unit.target.op->semantics;
  subject.semantics_of = SemanticsOf;
  subject.jagged_kind = jagged::FindKind(op);
  unit.signature = user && user->signature ? &*user->signature : nullptr;
  if (unit.signature) subject.signature = ChecksOf(unit.signature);
  subject.reference = FindSchema(unit.signature ? user->reference_op : like.op);
  OPSIEVE_ASSIGN_OR_RETURN(
      subject.domain, user ? DomainOf(selection, *user) : DomainOf(selection));
  OPSIEVE_RETURN_IF_ERROR(FitToBackend(*subject.backend, subject.domain));
  if (subject.backend->narrow)
    OPSIEVE_RETURN_IF_ERROR(subject.backend->narrow(op, subject.domain));
  if (unit.signature)
    OPSIEVE_RETURN_IF_ERROR(
        Prefixed(op, unit.signature->Translate(subject.domain)));
  OPSIEVE_RETURN_IF_ERROR(FitPins(*subject.reference, subject.domain.pins));
  OPSIEVE_RETURN_IF_ERROR(FitPins(*subject.reference, like.pins));
  if (like.op != op && !unit.signature) {
    // What --domain pins need not be pinned by --like as well.
    std::ranges::move(std::exchange(subject.domain.pins, {}),
                      std::back_inserter(like.pins));
    OPSIEVE_ASSIGN_OR_RETURN(
        subject.binding,
        Binding::Create(*FindSchema(op), *subject.reference, like.pins));
    subject.binding->Narrow(subject.domain);
    unit.like = subject.binding->like().ToString();
  } else {
    std::ranges::move(like.pins, std::back_inserter(subject.domain.pins));
  }
  if (subject.backend->precision)
    subject.precision = subject.backend->precision(op);
  subject.precision.relative += selection.precision.relative;
  subject.precision.absolute += selection.precision.absolute;
  subject.precision.flushes_subnormals |=
      selection.precision.flushes_subnormals;
  OPSIEVE_ASSIGN_OR_RETURN(subject.properties,
                           PropertiesOf(selection, subject));
  unit.target = {unit.target.op, subject.domain, subject.form(),
                 subject.is_libtorch(), BitsFor(selection, subject)};
  if (unit.signature) Declare(*unit.signature, subject.domain.all);
  return unit;
}

}  // namespace opsieve
