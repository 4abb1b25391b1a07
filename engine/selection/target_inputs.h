// What the bundled fuzz targets test, and what any bytes mean to a target.
// `replay` reads a target's crash files by the same rules.

#ifndef OPSIEVE_ENGINE_SELECTION_TARGET_INPUTS_H_
#define OPSIEVE_ENGINE_SELECTION_TARGET_INPUTS_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/fuzz_input.h"
#include "engine/folder/files.h"
#include "engine/selection/selection.h"

namespace opsieve {

// One family of operators on one back end.
struct BundledTarget {
  // Those that have a valid case within the selection's domain.
  std::vector<Unit> Units(const Selection& selection) const;

  std::string backend;
  std::vector<std::string> ops;
};

// By the names of their programs: "vulkan_softmax_fuzzer".
std::map<std::string, BundledTarget> BundledTargets();

// The units of each target that may have saved a file that names no kernel:
// what --op or --load select, or else the bundled targets.
absl::StatusOr<std::vector<std::vector<Unit>>> PossibleTargets(
    const Selection& selection);

// Whether libFuzzer, AFL++ or ClusterFuzz gave the file its name. Other files
// that make no sense are more likely a mistake.
bool IsSavedByFuzzer(const Path& file, std::string_view bytes);

// As `DecodeInput`, but bytes with a damaged first line are only a seed.
FuzzInput DecodeAnyBytes(std::string_view bytes);

inline size_t PositionOfSeed(uint64_t seed, std::span<const Unit> units) {
  return seed % units.size();
}

// The input's own case, or else a random one that follows from the bytes. Null
// only if the unit has next to no cases.
std::optional<Sample> DrawFromAnyBytes(const Unit& unit,
                                       std::string_view bytes);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_SELECTION_TARGET_INPUTS_H_
