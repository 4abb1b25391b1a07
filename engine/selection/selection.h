// From the user's SELECT flags to the kernels to test.

#ifndef OPSIEVE_ENGINE_SELECTION_SELECTION_H_
#define OPSIEVE_ENGINE_SELECTION_SELECTION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/choices.h"
#include "generators/target.h"
#include "properties/subject.h"

namespace opsieve {

struct Selection {
  std::vector<std::string> backends;
  std::vector<std::string> ops;  // Globs.
  // One for all of `ops`, or one for each.
  std::vector<std::string> likes;
  std::vector<std::string> libraries;
  std::vector<std::string> samples;  // Case files, or folders of them.
  std::vector<std::string> dtypes;
  std::vector<std::string> layouts;
  std::vector<std::string> domains;
  std::vector<std::string> properties;
  Precision precision;  // Beyond the back end's own.
  int shard = 1;
  int shards = 1;
};

// A case, with the choices that made it if it was generated.
struct Sample {
  Case c;
  std::optional<Tape> tape;
};

// A kernel and the source of its cases.
struct Unit {
  std::optional<Case> Draw(Choices& choices) const;
  std::optional<Sample> Draw(std::span<const Choice> given,
                             std::optional<uint64_t> seed) const;
  DTypes dtypes() const;

  Subject subject;
  Target target;
  std::string like;  // As a case stores it.
  const Signature* signature = nullptr;
};

// The first line of the unit's fuzzer inputs.
std::string InputHeaderOf(const Unit& unit);

struct Units {
  std::vector<Unit> units;
  // A line for each operator that was asked for and cannot be tested.
  std::vector<std::string> skipped;
};

// Loads the selection's libraries. Selecting nothing is an error.
absl::StatusOr<Units> Select(const Selection& selection);

// That its domain leaves some valid case.
absl::Status CheckFeasible(const Unit& unit);

// One unit, with the selection's domain and properties. An empty `like` is
// worked out from the operator's name, or is that of its `TestSubject`.
absl::StatusOr<Unit> MakeUnit(const Selection& selection,
                              std::string_view backend, std::string_view op,
                              std::string_view like);

// Whether a glob selects an operator. "aten::" and ".default" may be left out.
bool Selects(const std::string& glob, std::string_view op);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_SELECTION_H_
