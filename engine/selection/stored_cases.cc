#include "engine/selection/stored_cases.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/recording.h"
#include "engine/folder/stored_finding.h"
#include "engine/selection/catalog.h"
#include "engine/selection/loading.h"
#include "engine/selection/target_inputs.h"
#include "generators/gen.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

bool IsJsonName(const Path& path) {
  return path.extension() == ".json" || path.extension() == ".jsonl";
}

// A recorded call of a custom operator can crash or misuse memory, even if
// nothing says what its values should be.
Operator WithoutReference(const std::string& op) {
  return {op,
          DTypes::All(),
          [](Gen& g) { g.Reject(); },
          {.compare = [](const Case&, size_t) { return Compare::kShape; },
           .no_gradient = "it has no reference"}};
}

class Loader {
 public:
  explicit Loader(const Selection& selection) : selection_(selection) {}

  absl::Status Start() {
    OPSIEVE_ASSIGN_OR_RETURN(loaded_, Load(selection_));
    for (const std::string& backend : selection_.backends)
      OPSIEVE_RETURN_IF_ERROR(FindBackend(backend).status());
    if (selection_.likes.empty()) return absl::OkStatus();
    OPSIEVE_ASSIGN_OR_RETURN(stand_ins_, Select(selection_));
    return absl::OkStatus();
  }

  absl::Status Add(const Path& file) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
    const bool is_json = !IsSavedByFuzzer(file, bytes) &&
                         (IsJsonName(file) || LooksLikeCases(bytes));
    const absl::Status status =
        is_json ? AddCases(bytes, file) : AddInput(bytes, file);
    return status.ok() ? status
                       : UserError(file.string(), ": ", status.message());
  }

  StoredCases Finish() && { return std::move(stored_); }

 private:
  absl::Status AddCases(std::string_view text, const std::string& file) {
    OPSIEVE_ASSIGN_OR_RETURN(std::vector<Case> cases, ParseCases(text));
    for (size_t i = 0; i < cases.size(); ++i) {
      Case& c = cases[i];
      OPSIEVE_RETURN_IF_ERROR(OpenSideFiles(Path(file).parent_path(), c));
      const std::string source =
          cases.size() == 1 ? file : absl::StrCat(file, ", case ", i + 1);
      OPSIEVE_ASSIGN_OR_RETURN(const std::vector<size_t> units,
                               UnitsFor(c.backend, c.op, c.like));
      for (const size_t u : units) {
        const Subject& subject = stored_.units[u].subject;
        // A boxed call trusts its arguments.
        OPSIEVE_ASSIGN_OR_RETURN(c.args, subject.reference->Complete(c.args));
        OPSIEVE_RETURN_IF_ERROR(Validate(c));
        Keep(u, {c}, source);
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddInput(std::string_view bytes, const std::string& file) {
    const bool is_saved = IsSavedByFuzzer(file, bytes);
    const FuzzInput input =
        is_saved ? DecodeAnyBytes(bytes) : DecodeInput(bytes);
    if (input.op.empty() && !is_saved && selection_.ops.empty()) {
      return UserError(
          "neither a case file nor one of opsieve's fuzzer inputs; give --op "
          "to run it as raw bytes");
    }
    OPSIEVE_ASSIGN_OR_RETURN(
        const std::vector<size_t> units,
        input.op.empty() ? UnitsForSeed(*DecodeAnyBytes(bytes).seed)
                         : UnitsFor(input.backend, input.op, input.like));
    for (const size_t u : units) {
      std::optional<Sample> sample =
          is_saved || input.op.empty()
              ? DrawFromAnyBytes(stored_.units[u], bytes)
              : stored_.units[u].Draw(input.choices, input.seed);
      stored_.left_out += sample ? 0 : 1;
      if (sample) Keep(u, *std::move(sample), file);
    }
    return absl::OkStatus();
  }

  void Keep(size_t u, Sample sample, const std::string& source) {
    const Unit& unit = stored_.units[u];
    Case& c = sample.c;
    const auto tensors = c.tensors();
    Domain pins_alone = {.pins = unit.subject.domain.pins};
    const bool other_dtype = !selection_.dtypes.empty() && !tensors.empty() &&
                             !unit.dtypes().contains(tensors[0]->dtype);
    if (c.expect.kind == Expect::kResult &&
        (other_dtype || pins_alone.Violations(c) > 0)) {
      ++stored_.left_out;
      return;
    }
    c.op = unit.subject.op;
    c.like = unit.like;
    c.backend = unit.subject.backend->name;
    stored_.cases[u].push_back({std::move(sample), {}, source});
  }

  absl::StatusOr<std::vector<size_t>> UnitsFor(const std::string& backend,
                                               const std::string& op,
                                               const std::string& like) {
    std::vector<size_t> units;
    // With --like, cases of the ATen operator run on the custom one.
    for (const Unit& unit : stand_ins_.units) {
      if (unit.subject.op != op && unit.subject.reference->name != op) continue;
      OPSIEVE_ASSIGN_OR_RETURN(
          units.emplace_back(),
          UnitFor(unit.subject.backend->name, unit.subject.op, unit.like));
    }
    const auto selects = [&](const std::string& glob) {
      return Selects(glob, op);
    };
    if (selection_.likes.empty() &&
        (selection_.ops.empty() ||
         std::ranges::any_of(selection_.ops, selects))) {
      const std::vector<std::string> own = {
          backend.empty() ? std::string(kReferenceBackend) : backend};
      for (const std::string& name :
           selection_.backends.empty() ? own : selection_.backends) {
        OPSIEVE_ASSIGN_OR_RETURN(const BackendInfo* info, FindBackend(name));
        // A known operator that this back end lacks is no error in the file.
        if (!info->implements(op) && FindOperator(op) != nullptr) continue;
        OPSIEVE_ASSIGN_OR_RETURN(units.emplace_back(), UnitFor(name, op, like));
      }
    }
    stored_.left_out += units.empty() ? 1 : 0;
    return units;
  }

  // With a `like`, a file could otherwise name whatever PyTorch has registered.
  // `MakeUnit` holds ATen's operators to those that have a generator.
  absl::Status CheckMayCall(const std::string& op) const {
    if (TouchesFiles(op))
      return UserError(op, " touches files, so no case may call it");
    if (op.starts_with("aten::") || FindSchema(op) == nullptr ||
        FindOperator(op) != nullptr || FindUserSubject(op) != nullptr ||
        std::ranges::contains(loaded_.ops, op))
      return absl::OkStatus();
    return UserError(
        "a case may call only an operator that has a generator "
        "or that --load or --import defines, and not ",
        op);
  }

  // Bytes that name no kernel run as each target would have read them.
  absl::StatusOr<std::vector<size_t>> UnitsForSeed(uint64_t seed) {
    if (targets_.empty()) {
      OPSIEVE_ASSIGN_OR_RETURN(targets_, PossibleTargets(selection_));
    }
    std::set<size_t> units;
    for (const std::vector<Unit>& target : targets_) {
      const Unit& unit = target[PositionOfSeed(seed, target)];
      OPSIEVE_ASSIGN_OR_RETURN(
          const size_t u,
          UnitFor(unit.subject.backend->name, unit.subject.op, unit.like));
      units.insert(u);
    }
    return std::vector(units.begin(), units.end());
  }

  absl::StatusOr<size_t> UnitFor(const std::string& backend,
                                 const std::string& op,
                                 const std::string& like) {
    const std::string key = InputHeader(backend, op, like);
    if (const auto found = positions_.find(key); found != positions_.end())
      return found->second;
    OPSIEVE_RETURN_IF_ERROR(CheckMayCall(op));
    if (like.empty() && std::ranges::contains(loaded_.ops, op) &&
        FindUserSubject(op) == nullptr && !ReferenceOf(op, "").ok())
      OPSIEVE_RETURN_IF_ERROR(AddOperator(WithoutReference(op)));
    OPSIEVE_ASSIGN_OR_RETURN(Unit unit,
                             MakeUnit(selection_, backend, op, like));
    stored_.units.push_back(std::move(unit));
    stored_.cases.emplace_back();
    return positions_[key] = stored_.units.size() - 1;
  }

  const Selection& selection_;
  Loaded loaded_;
  Units stand_ins_;
  std::vector<std::vector<Unit>> targets_;
  std::map<std::string, size_t> positions_;
  StoredCases stored_;
};

}  // namespace

bool IsCaseFile(const Path& name) {
  constexpr std::string_view kOthers[] = {"summary.json", "campaign.json",
                                          "runs.json", "known.json",
                                          kDiagnosisFile};
  return !name.string().starts_with('.') &&
         !std::ranges::contains(kOthers, name.string()) &&
         (IsJsonName(name) || !name.has_extension());
}

absl::StatusOr<StoredCases> LoadCases(const std::vector<std::string>& paths,
                                      const Selection& selection) {
  Loader loader(selection);
  OPSIEVE_RETURN_IF_ERROR(loader.Start());
  for (const std::string& path : paths) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::vector<Path> files,
                             FilesAt(path, IsCaseFile));
    for (const Path& file : files) OPSIEVE_RETURN_IF_ERROR(loader.Add(file));
  }
  return std::move(loader).Finish();
}

}  // namespace opsieve
