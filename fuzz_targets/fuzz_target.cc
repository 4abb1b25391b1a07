#include "opsieve/fuzz_target.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <utility>

#include "absl/strings/strip.h"
#include "cli/command_line.h"
#include "engine/campaign/mutator.h"
#include "engine/reports/report.h"
#include "engine/selection/isa.h"
#include "engine/selection/target_inputs.h"
#include "fuzz_targets/checker.h"

namespace opsieve {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kWriteSeeds = "--write-seeds=";
constexpr int kSeedsOfOperator = 2;
// Of mutations, which otherwise stay with their input's operator.
constexpr double kShareOfOtherOperators = 0.3;

void ExitOnError(const absl::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "opsieve: %s\n", std::string(status.message()).c_str());
  _exit(2);
}

class Session {
 public:
  Session(std::vector<Unit> units, Ledger ledger, CampaignOptions options,
          Words replay, std::span<uint8_t> counters)
      : units_(std::move(units)),
        ledger_(std::move(ledger)),
        options_(std::move(options)),
        checker_(units_, ledger_, options_, std::move(replay), counters) {
    for (size_t i = 0; i < units_.size(); ++i)
      positions_[InputHeaderOf(units_[i])] = i;
  }

  FuzzResult Test(std::string_view bytes) {
    std::optional<size_t> unit = NamedBy(bytes);
    std::optional<Sample> sample;
    if (unit && !mutators_.empty()) sample = mutators_[*unit].Take(bytes);
    if (!unit) {
      // To replay, a crash file with such a name would be that kernel's case.
      const std::optional<uint64_t> seed = DecodeAnyBytes(bytes).seed;
      others_ += seed ? 0 : 1;
      if (!seed) return FuzzResult::kNotRun;
      unit = PositionOfSeed(*seed, units_);
    }
    if (!sample) sample = DrawFromAnyBytes(units_[*unit], bytes);
    if (!sample)
      ExitOnError(UserError(units_[*unit].subject.op, " has no cases"));
    const absl::StatusOr<bool> found = checker_.Check(*unit, bytes, sample->c);
    ExitOnError(found.status());
    return *found ? FuzzResult::kFinding : FuzzResult::kNoFinding;
  }

  size_t Mutate(std::string_view base, std::string_view donor,
                std::span<uint8_t> out, uint64_t seed) {
    Random random(seed);
    while (mutators_.size() < units_.size())
      mutators_.emplace_back(units_[mutators_.size()], random.Bits());
    const std::optional<size_t> unit = NamedBy(base);
    if (unit && !random.Chance(kShareOfOtherOperators))
      return mutators_[*unit].Mutate(base, donor, out);
    return mutators_[random.Between(0, std::ssize(units_) - 1)].Mutate("", "",
                                                                       out);
  }

  void PrintSummary() const {
    std::fprintf(stderr, "opsieve: %s\n", checker_.Summary().c_str());
    if (others_ > 0)
      std::fprintf(stderr, "opsieve: %zu inputs name other kernels\n", others_);
  }

 private:
  std::optional<size_t> NamedBy(std::string_view bytes) const {
    const auto found = positions_.find(bytes.substr(0, bytes.find('\n') + 1));
    if (found == positions_.end()) return std::nullopt;
    return found->second;
  }

  const std::vector<Unit> units_;
  Ledger ledger_;
  const CampaignOptions options_;
  Checker checker_;
  std::map<std::string, size_t, std::less<>> positions_;
  std::deque<Mutator> mutators_;
  size_t others_ = 0;
};

// Never deleted, since drivers' threads may outlive main().
Session* session = nullptr;

// Paths are relative to the program, so that the two can be moved together.
Words Anchored(std::initializer_list<const char*> flags, const Path& folder) {
  Words words(flags.begin(), flags.end());
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "--load" || words[i - 1] == "--known")
      words[i] = (folder / words[i]).lexically_normal();
  }
  return words;
}

// The Vulkan driver and layer that build.sh bundles.
void OfferBundledDriver(const Path& folder) {
  for (const auto& [variable, files] :
       {std::pair("VK_ADD_DRIVER_FILES", "share/vulkan/icd.d"),
        std::pair("VK_ADD_LAYER_PATH", "share/vulkan/explicit_layer.d")}) {
    if (std::filesystem::exists(folder / files))
      setenv(variable, (folder / files).c_str(), /*replace=*/1);
  }
}

absl::Status WriteSeeds(std::span<const Unit> units, const Path& folder) {
  for (const Unit& unit : units) {
    for (int seed = 0, written = 0; written < kSeedsOfOperator; ++seed) {
      const std::optional<Sample> sample = unit.Draw({}, seed);
      if (!sample || sample->c.expect.kind != Expect::kResult) continue;
      std::string bytes = InputHeaderOf(unit);
      AppendChoices(sample->tape->choices, bytes);
      std::string name =
          absl::StrCat(FileNameOf(unit.subject.op), "-", ++written);
      // With an extension, `replay` would pass the file over.
      std::ranges::replace(name, '.', '-');
      OPSIEVE_RETURN_IF_ERROR(WriteFile(folder / name, bytes));
    }
  }
  return absl::OkStatus();
}

absl::Status WriteBundledSeeds(const Path& folder) {
  for (const auto& [name, target] : BundledTargets())
    OPSIEVE_RETURN_IF_ERROR(WriteSeeds(target.Units({}), folder / name));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Unit>> BundledUnits(const std::string& name,
                                               const Selection& selection) {
  if (!selection.ops.empty() || !selection.backends.empty() ||
      !selection.libraries.empty() || !selection.likes.empty() ||
      !selection.samples.empty())
    return UserError(name,
                     " takes no --op, --backend, --load, --like or --samples");
  const auto targets = BundledTargets();
  if (!targets.contains(name)) {
    return UserError("a bundled target goes by its file's name, and none is ",
                     "called ", name);
  }
  std::vector<Unit> units = targets.at(name).Units(selection);
  if (!units.empty()) return units;
  const BundledTarget& target = targets.at(name);
  OPSIEVE_ASSIGN_OR_RETURN(
      const Unit first, MakeUnit(selection, target.backend, target.ops[0], ""));
  return CheckFeasible(first);
}

absl::StatusOr<std::vector<Unit>> SelectedUnits(const Selection& selection) {
  OPSIEVE_ASSIGN_OR_RETURN(Units selected, Select(selection));
  for (const std::string& line : selected.skipped)
    std::fprintf(stderr, "opsieve: skipped: %s\n", line.c_str());
  for (const Unit& unit : selected.units) {
    if (unit.subject.backend != selected.units[0].subject.backend)
      return UserError("a fuzz target has one back end; give one --backend");
  }
  return std::move(selected.units);
}

absl::StatusOr<Ledger> KnownFindings(const Request& request) {
  Ledger ledger;
  if (!request.no_known)
    OPSIEVE_RETURN_IF_ERROR(ledger.LoadKnown(CorpusFolder() / "known"));
  for (const std::string& file : request.known)
    OPSIEVE_RETURN_IF_ERROR(ledger.LoadKnown(file));
  return ledger;
}

absl::Status Start(std::span<char*> arguments,
                   std::initializer_list<const char*> flags,
                   std::span<uint8_t> counters) {
  const Path program = std::filesystem::read_symlink("/proc/self/exe");
  const bool is_bundled = flags.size() == 0;
  Words words = Anchored(flags, program.parent_path());
  std::optional<Path> seeds;
  // libFuzzer ignores what begins with two dashes.
  for (std::string_view word : arguments.subspan(1)) {
    if (absl::ConsumePrefix(&word, kWriteSeeds)) {
      seeds = word;
    } else if (word.starts_with("--") && word != "--") {
      words.emplace_back(word);
    }
  }
  if (seeds && is_bundled) {
    OPSIEVE_RETURN_IF_ERROR(WriteBundledSeeds(*seeds));
    _exit(0);
  }
  OfferBundledDriver(program.parent_path());
  OPSIEVE_ASSIGN_OR_RETURN(const Request request, ParseRunFlags(words));
  OPSIEVE_ASSIGN_OR_RETURN(
      std::vector<Unit> units,
      is_bundled ? BundledUnits(program.filename(), request.selection)
                 : SelectedUnits(request.selection));
  if (seeds) {
    OPSIEVE_RETURN_IF_ERROR(WriteSeeds(units, *seeds / program.filename()));
    _exit(0);
  }
  OPSIEVE_RETURN_IF_ERROR(UseIsa(request.campaign.isa));
  OPSIEVE_ASSIGN_OR_RETURN(Ledger ledger, KnownFindings(request));
  std::fprintf(stderr, "opsieve: %zu operator%s on %s\n", units.size(),
               units.size() == 1 ? "" : "s",
               units[0].subject.backend->name.c_str());
  words.insert(words.begin(), {"opsieve", "replay"});
  words.emplace_back("CRASH_FILE");
  session = new Session(std::move(units), std::move(ledger), request.campaign,
                        std::move(words), counters);
  std::atexit([] { session->PrintSummary(); });
  return absl::OkStatus();
}

}  // namespace

void StartFuzzTarget(int argc, char** argv,
                     std::initializer_list<const char*> flags,
                     uint8_t* counters, size_t count) {
  ExitOnError(Start({argv, argv + argc}, flags, {counters, count}));
}

FuzzResult TestFuzzInput(const uint8_t* data, size_t size) {
  return session->Test(AsText(data, std::min(size, kMaxInputBytes)));
}

size_t MutateFuzzInput(const uint8_t* base, size_t size, const uint8_t* donor,
                       size_t donor_size, uint8_t* out, size_t max_size,
                       unsigned seed) {
  return session->Mutate(AsText(base, size), AsText(donor, donor_size),
                         {out, std::min(max_size, kMaxInputBytes)}, seed);
}

}  // namespace opsieve
