#include "engine/selection/target_inputs.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_replace.h"
#include "engine/selection/catalog.h"
#include "generators/operator.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// Those that need neither Python nor a GPU.
constexpr std::string_view kBackends[] = {"cpu", "cuda-host", "vulkan"};

// A target stops at its first crash, so a very large family gets several.
constexpr size_t kLargestFamily = 250;
constexpr uint64_t kPartsOfLargeFamily = 16;

// By name, so that an operator stays in its part when others are added.
uint64_t PartOf(std::string_view op) {
  return 1 + Mix(HashText(op.substr(0, op.find('.')))) % kPartsOfLargeFamily;
}

std::map<std::string, std::vector<std::string>> FamiliesOf(
    const BackendInfo& backend) {
  std::map<std::string, std::vector<std::string>> families;
  for (std::string& op : BundledOperators(backend)) {
    if (const absl::StatusOr<Like> like = ReferenceOf(op, ""); like.ok())
      families[FindOperator(like->op)->family].push_back(std::move(op));
  }
  families.erase("");  // Users' subjects.
  return families;
}

bool NamesKernel(const FuzzInput& input) {
  static const LazyRE2 kBackend = {R"([\w-]+)"};
  static const LazyRE2 kOperator = {R"(\w+::[\w.]+)"};
  return RE2::FullMatch(input.backend, *kBackend) &&
         RE2::FullMatch(input.op, *kOperator) &&
         (!input.op.starts_with("aten::") || FindSchema(input.op) != nullptr);
}

uint64_t SeedOf(std::string_view bytes) {
  return HashText(bytes.substr(0, kMaxInputBytes));
}

}  // namespace

std::vector<Unit> BundledTarget::Units(const Selection& selection) const {
  std::vector<Unit> units;
  for (const std::string& op : ops) {
    absl::StatusOr<Unit> unit = MakeUnit(selection, backend, op, "");
    if (unit.ok() && CheckFeasible(*unit).ok())
      units.push_back(*std::move(unit));
  }
  return units;
}

std::map<std::string, BundledTarget> BundledTargets() {
  std::map<std::string, BundledTarget> targets;
  for (const std::string_view backend : kBackends) {
    const std::string prefix = absl::StrReplaceAll(backend, {{"-", "_"}});
    for (const auto& [family, ops] : FamiliesOf(**FindBackend(backend))) {
      for (const std::string& op : ops) {
        const std::string part =
            ops.size() > kLargestFamily ? absl::StrCat("_", PartOf(op)) : "";
        BundledTarget& target =
            targets[absl::StrCat(prefix, "_", family, part, "_fuzzer")];
        target.backend = backend;
        target.ops.push_back(op);
      }
    }
  }
  return targets;
}

absl::StatusOr<std::vector<std::vector<Unit>>> PossibleTargets(
    const Selection& selection) {
  const bool by_backend_alone = selection.ops.empty() &&
                                selection.libraries.empty() &&
                                selection.samples.empty();
  std::vector<std::vector<Unit>> targets;
  if (!by_backend_alone || !selection.backends.empty()) {
    OPSIEVE_ASSIGN_OR_RETURN(Units selected, Select(selection));
    targets.push_back(std::move(selected.units));
  }
  if (!by_backend_alone) return targets;
  for (const auto& [name, target] : BundledTargets()) {
    if (selection.backends.empty() ||
        std::ranges::contains(selection.backends, target.backend))
      targets.push_back(target.Units(selection));
  }
  std::erase_if(targets, [](const auto& units) { return units.empty(); });
  return targets;
}

bool IsSavedByFuzzer(const Path& file, std::string_view bytes) {
  static const LazyRE2 kArtifact = {
      R"((crash|leak|oom|timeout|slow-unit)-[0-9a-f]{40}$|)"
      R"(^id[:_]\d{6},|^clusterfuzz-testcase-)"};
  // `opsieve fuzz` names its corpus like this too.
  static const LazyRE2 kCorpusFile = {"[0-9a-f]{40}"};
  const std::string name = file.filename();
  return RE2::PartialMatch(name, *kArtifact) ||
         (RE2::FullMatch(name, *kCorpusFile) && DecodeInput(bytes).seed);
}

FuzzInput DecodeAnyBytes(std::string_view bytes) {
  FuzzInput input = DecodeInput(bytes);
  if (NamesKernel(input)) return input;
  return {.seed = SeedOf(bytes)};
}

std::optional<Sample> DrawFromAnyBytes(const Unit& unit,
                                       std::string_view bytes) {
  constexpr int kTries = 10000;
  const FuzzInput input = DecodeAnyBytes(bytes);
  std::optional<Sample> sample = unit.Draw(input.choices, input.seed);
  for (int i = 0; !sample && i < kTries; ++i)
    sample = unit.Draw({}, Mix(SeedOf(bytes), i));
  return sample;
}

}  // namespace opsieve
