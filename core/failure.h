// How one case failed.

#ifndef OPSIEVE_CORE_FAILURE_H_
#define OPSIEVE_CORE_FAILURE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/enum.h"
#include "core/error_map.h"
#include "core/run_options.h"

namespace opsieve {

enum class Property : uint8_t {
  kAgreement,
  kErrors,
  kCrash,
  kLayout,
  kVariants,
  kMemory,
  kAliasing,
  kBits,
  kDeterminism,
  kGradient,
  kSlices,
  kMeta,
  // Those that plug-ins add follow.
};
std::span<const std::string_view> NamesOf(Property);
// A new value, with this name.
absl::StatusOr<Property> AddPropertyName(std::string_view name);
using Properties = EnumSet<Property>;

enum class Symptom : uint8_t {
  kValues,
  kShape,
  kDType,
  kStrides,
  kInvariant,
  kRefused,
  kAccepted,
  kWrongError,
  kSignal,
  kSanitizer,
  kHang,
  kOutOfMemory,
  kInternalError,
  kStrayWrite,
  kStrayRead,
  kInputChanged,
  kUnwritten,
  kReadsPoison,
  kAlias,
  kCopy,
  kUnrepeatable,
  kIgnoresSeed,
  kViolated,  // A plug-in's property.
};
OPSIEVE_ENUM_NAMES(Symptom, "values", "shape", "dtype", "strides", "invariant",
                   "refused", "accepted", "wrong_error", "signal", "sanitizer",
                   "hang", "out_of_memory", "internal_error", "stray_write",
                   "stray_read", "input_changed", "unwritten", "reads_poison",
                   "alias", "copy", "unrepeatable", "ignores_seed", "violated")
using Symptoms = EnumSet<Symptom>;

// Symptoms that cost a worker each time.
inline constexpr Symptoms kFatalSymptoms = {
    Symptom::kSignal,      Symptom::kSanitizer,  Symptom::kHang,
    Symptom::kOutOfMemory, Symptom::kStrayWrite, Symptom::kStrayRead};

// Which of a trial's runs it is.
enum class Stage : uint8_t {
  kTested,
  kReference,
  kTwin,  // Of the kernel, on a case that a property derived.
};
OPSIEVE_ENUM_NAMES(Stage, "tested", "reference", "twin")

struct Mismatch {
  Dims index;
  Number expected;
  Number got;
  double allowed = 0;
};

struct Failure {
  Property property = Property::kCrash;
  Symptom symptom = Symptom::kSignal;
  std::string message;  // One line.
  // What tells two failures with one symptom apart: a normalised error message,
  // a rule or the top frames.
  std::string signature;
  Stage stage = Stage::kTested;

  // Evidence, for reports and repros.
  std::string detail;           // A stack trace or a sanitizer's report.
  std::optional<Run> run;       // The one that failed.
  std::optional<Run> baseline;  // The one that gave the expected results.
  size_t output = 0;
  // The argument that was damaged or aliased, or the invariant that is false.
  std::string argument;
  std::vector<Mismatch> mismatches;  // The first few.
  ErrorMap errors;
  // The right sizes, strides or dtype. For a gradient, the cotangents.
  Value expected;
};

// Whether shrinking may go from one to the other.
bool SameFailure(const Failure& a, const Failure& b);

Failure WithoutEvidence(const Failure& failure);

// The first line of an error message.
std::string FirstLine(std::string_view message);
// That line without what varies from case to case: numbers, lists and dtypes.
std::string Normalize(std::string_view message);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FAILURE_H_
