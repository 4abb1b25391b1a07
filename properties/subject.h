// A kernel under test, and what it is held to.

#ifndef OPSIEVE_PROPERTIES_SUBJECT_H_
#define OPSIEVE_PROPERTIES_SUBJECT_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "backends/backend.h"
#include "backends/binding.h"
#include "core/domain.h"
#include "core/failure.h"
#include "core/semantics.h"

namespace opsieve {

namespace jagged {
struct Kind;
}  // namespace jagged

// What a signature can tell about a case.
struct SignatureChecks {
  // Says how the case lies outside the signature, if it does.
  std::function<absl::Status(const Case&)> check;
  // The named sizes and the scalars of a case that lies within it.
  std::function<std::map<std::string, Value, std::less<>>(const Case&)>
      variables;
};

struct Subject {
  Form form() const { return binding ? binding->form() : Form::kFunctional; }
  // One of LibTorch's own kernels, which owes LibTorch's own messages.
  bool is_libtorch() const {
    return backend->uses_dispatcher && op.starts_with("aten::");
  }
  // A device's version of one, with messages, dtypes and limits of its own.
  bool is_device_kernel() const { return is_libtorch() && backend->on_device; }
  // An out= or in-place form of one, which is held to the functional form.
  bool is_sibling() const {
    return is_libtorch() && form() != Form::kFunctional;
  }

  // Why a case must not reach the kernel. OK if it has no signature.
  absl::Status Admits(const Case& c) const;

  const BackendInfo* backend = nullptr;
  std::string op;
  // The operator whose arguments its cases have: its twin, the reference of
  // its signature, or else `op`.
  const Schema* reference = nullptr;
  const Semantics* semantics = nullptr;
  // Those of any operator, for a call that others define.
  const Semantics* (*semantics_of)(std::string_view op) = nullptr;
  const jagged::Kind* jagged_kind = nullptr;  // If it takes jagged tensors.
  std::optional<SignatureChecks> signature;
  std::optional<Binding> binding;
  Domain domain;
  Precision precision;
  Properties properties;  // Those that are selected and apply.
};

// Why a property does not apply to a subject. Empty if it does.
std::string WhyNot(Property property, const Subject& subject);

}  // namespace opsieve

#endif  // OPSIEVE_PROPERTIES_SUBJECT_H_
