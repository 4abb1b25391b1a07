// `opsieve prune`: runs a corpus, shortest inputs first, and removes each that
// adds nothing to those before it. So it can be stopped at any moment.

#include <algorithm>
#include <array>
#include <iostream>
#include <utility>

#include "engine/commands/commands.h"
#include "engine/coverage/block_corpus.h"
#include "engine/coverage/features.h"
#include "engine/coverage/run_coverage.h"
#include "engine/folder/corpus_folder.h"
#include "engine/folder/out_folder.h"
#include "engine/reports/summary.h"
#include "engine/selection/isa.h"
#include "engine/workers/shared_memory.h"

namespace opsieve {
namespace {

using Features = std::array<uint8_t, 4096>;

std::vector<Path> InputsOf(const Path& corpus, const Unit& unit) {
  std::vector<std::pair<uintmax_t, Path>> sized;
  for (const Path& file : EntriesOf(CorpusOf(corpus, unit.subject))) {
    std::error_code error;
    const uintmax_t bytes = std::filesystem::file_size(file, error);
    if (!error && !file.filename().string().starts_with('.'))
      sized.emplace_back(bytes, file);
  }
  std::ranges::sort(sized);
  std::vector<Path> files;
  files.reserve(sized.size());
  for (const auto& [bytes, file] : sized) files.push_back(file);
  return files;
}

// Null for an input that is not this unit's, or that its domain would change.
std::optional<Sample> SampleOf(const Unit& unit, const std::string& bytes,
                               bool is_narrowed) {
  std::string own = InputHeaderOf(unit);
  if (!bytes.starts_with(own)) return std::nullopt;
  std::optional<Sample> sample =
      unit.Draw(DecodeInput(bytes).choices, std::nullopt);
  if (!sample || !is_narrowed) return sample;
  AppendChoices(sample->tape->choices, own);
  return own == bytes ? sample : std::nullopt;
}

class Pruning : public Workload {
 public:
  Pruning(const std::vector<std::vector<Path>>& inputs, bool is_narrowed)
      : inputs_(inputs), is_narrowed_(is_narrowed), features_(inputs.size()) {}

  bool Wants(const Job& job) const override {
    return job.workers == 0 && job.cursor < std::ssize(inputs_[job.index]);
  }

  // An input that fails ends the worker, and so stays.
  void Work(const Job& job, Worker& worker) const override {
    const std::vector<Path>& files = inputs_[job.index];
    for (int64_t& cursor = worker.slot().cursor; cursor < std::ssize(files);) {
      const Path& file = files[cursor++];
      if (AddsNothing(file, worker, features_[job.index])) Remove(file);
    }
  }

  std::optional<Incident> Current(const Job&, const Slot&) const override {
    return std::nullopt;
  }
  double Progress(const std::vector<Job>&) const override { return 0; }
  bool ListsFailures() const override { return true; }

 private:
  bool AddsNothing(const Path& file, Worker& worker, Features& features) const {
    const Slot& slot = worker.slot();
    // Only breakpoints can tell the worth of an input that they have kept.
    if (!slot.has_breakpoints && BlockCorpus::HasSaved(file)) return false;
    const std::optional<Sample> sample =
        SampleOf(worker.unit(), ReadFile(file).value_or(""), is_narrowed_);
    if (!sample) return false;
    const int64_t blocks = slot.blocks;
    const Features before = features;
    const Verdict verdict = worker.Check(sample->c, /*thorough=*/true);
    if (!slot.has_breakpoints) MarkFeatures(sample->c, verdict, features);
    return slot.blocks == blocks && features == before;
  }

  const std::vector<std::vector<Path>>& inputs_;
  const bool is_narrowed_;
  const SharedArray<Features> features_;  // For each unit.
};

}  // namespace

absl::StatusOr<int> Prune(const Request& request) {
  const Selection& selection = request.selection;
  const OutFolder out(request.out.value_or(kDefaultOut), {}, {});
  if (!Exists(out.corpus()))
    return UserError(out.path().string(), " has no corpus");
  OPSIEVE_ASSIGN_OR_RETURN(const Units selected, Select(selection));
  OPSIEVE_RETURN_IF_ERROR(UseIsa(request.campaign.isa));
  OPSIEVE_RETURN_IF_ERROR(CollectCorpus(out.corpus()));
  // Two at once could each remove an input for the sake of the other's.
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock,
                           FileLock::Take(out.path() / ".prune"));
  std::vector<std::vector<Path>> inputs;
  int64_t all = 0;
  for (const Unit& unit : selected.units)
    all += std::ssize(inputs.emplace_back(InputsOf(out.corpus(), unit)));
  if (all == 0) {
    return UserError(out.corpus().string(), " has no input for the selection; ",
                     "give the flags that fuzz was given");
  }
  const Pruning pruning(
      inputs, !selection.dtypes.empty() || !selection.layouts.empty() ||
                  !selection.domains.empty() || !selection.properties.empty());
  CampaignOptions options = request.campaign;
  RunCoverage coverage;
  options.coverage = &coverage;
  if (options.breakpoints) coverage.breakpoints = {selected.units, selection};
  Ledger ledger;
  Listener silence;
  Campaign campaign(selected.units, pruning, options, ledger, silence);
  OPSIEVE_RETURN_IF_ERROR(campaign.Run());
  int64_t kept = 0;
  for (const std::vector<Path>& files : inputs)
    kept += std::ranges::count_if(files, Exists);
  std::cout << ReportOn(coverage).text << "Kept " << WithCommas(kept) << " of "
            << Count(all, "input") << ".\n";
  return 0;
}

}  // namespace opsieve
