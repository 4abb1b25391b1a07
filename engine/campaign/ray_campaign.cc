#include "engine/campaign/ray_campaign.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <ranges>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/strip.h"
#include "backends/python_host.h"
#include "engine/campaign/console.h"
#include "engine/folder/corpus_folder.h"
#include "engine/folder/folder_keeper.h"
#include "engine/folder/resume.h"
#include "engine/folder/saved_run.h"
#include "engine/folder/stored_finding.h"
#include "engine/folder/totals.h"
#include "engine/manifest/variants.h"
#include "engine/reports/document.h"
#include "engine/reports/formats.h"
#include "engine/reports/report.h"

namespace opsieve {
namespace {

constexpr char kModule[] = "opsieve._ray";

volatile std::sig_atomic_t ray_stop_requested = 0;

void AddGpuWishes(const BackendInfo& backend, Json& plan) {
  if (backend.name == "cuda" || backend.name == "cuda-kernels")
    plan["needs_gpu"] = backend.name;
  // Vulkan can do with lavapipe, and a device need not be a GPU.
  if (backend.placed || backend.on_device || backend.name == kShaderBackend)
    plan["takes_gpu"] = true;
}

// For python/opsieve/_ray.py.
Json PlanOf(const Request& request, uint64_t seed,
            const std::vector<Unit>& units, const Path& out,
            const Path& inbox) {
  const RayOptions& ray = request.ray;
  Json plan = {{"address", ray.address},
               {"words", ray.words},
               {"shards", ray.shards},
               {"gpus", ray.gpus ? Json(*ray.gpus) : Json()},
               {"jobs", ray.jobs},
               {"seconds", absl::ToDoubleSeconds(request.fuzz.time)},
               {"seed", seed},
               {"shard", request.selection.shard},
               {"of", request.selection.shards},
               {"out", out.string()},
               {"inbox", inbox.string()},
               {"needs_gpu", ""},
               {"takes_gpu", false},
               {"sources", Json::array()},
               {"modules", Json::array()}};
  for (const Path& file : ShaderSources())
    plan["sources"].push_back(file.string());
  for (std::string_view library : request.selection.libraries) {
    if (absl::ConsumePrefix(&library, kModulePrefix))
      plan["modules"].push_back(library);
  }
  for (const Unit& unit : units) {
    const Subject& subject = unit.subject;
    AddGpuWishes(*subject.backend, plan);
    plan["units"].push_back(
        {{"corpus", CorpusOf("corpus", subject).string()},
         {"stems", Json::array({FileNameOf(subject.op),
                                FileNameOf(subject.reference->name)})}});
  }
  return plan;
}

// Files what the shards send. Each attempt at a shard has a folder in it.
class Inbox {
 public:
  Inbox(Path path, const std::vector<Unit>& units, Ledger& ledger,
        Listener& listener)
      : path_(std::move(path)),
        units_(units),
        ledger_(ledger),
        listener_(listener) {}

  absl::Status Read() {
    for (const Path& attempt : EntriesOf(path_)) {
      // First, since the findings that it lists have come before it.
      const bool has_news = HasChanged(attempt / "runs.json");
      if (HasChanged(attempt / kSummaryFile) || has_news) {
        OPSIEVE_ASSIGN_OR_RETURN(summaries_[attempt], ReadSummary(attempt));
      }
      for (const Path& folder : EntriesOf(attempt / "findings")) {
        if (HasChanged(folder / kDiagnosisFile))
          OPSIEVE_RETURN_IF_ERROR(AddFinding(folder, ids_[attempt]));
      }
    }
    return absl::OkStatus();
  }

  Json Summary() {
    std::vector<Json> parts;
    for (const auto& [attempt, summary] : summaries_)
      Rename(ids_[attempt], parts.emplace_back(summary));
    return MergeSummaries(parts);
  }

 private:
  // From a shard's ids to those of the output folder.
  using Ids = std::map<std::string, std::string>;

  bool HasChanged(const Path& file) {
    std::error_code error;
    const auto time = std::filesystem::last_write_time(file, error);
    return !error && std::exchange(read_at_[file], time) != time;
  }

  absl::Status AddFinding(const Path& folder, Ids& ids) {
    OPSIEVE_ASSIGN_OR_RETURN(Entry sent, ReadStoredFinding(folder));
    sent.unit = UnitOf(sent.shown[0].diagnosis->c, units_);
    if (sent.unit == nullptr)
      return UserError("a node ran what is not selected here: ", sent.first_op);
    const std::string id = folder.filename();
    std::deque<Entry>& entries = ledger_.entries();
    auto same = std::ranges::find_if(entries, [&](const Entry& entry) {
      if (ids.contains(id)) return entry.finding().id == ids[id];
      // What one shard told apart stays apart.
      return !std::ranges::contains(std::views::values(ids),
                                    entry.finding().id) &&
             (Covers(entry, sent.shown[0]) ||
              (entry.finding().id == id && IsSameBug(entry, sent)));
    });
    Entry& entry = same == entries.end() ? entries.emplace_back(sent) : *same;
    for (const Manifestation& shown : sent.shown) {
      if (!Covers(entry, shown)) entry.shown.push_back(shown);
    }
    SetId(std::string(entry.finding().id), entry);
    ++entry.hits;
    OPSIEVE_RETURN_IF_ERROR(listener_.OnFinding(entry));
    ids[id] = entry.finding().id;
    return absl::OkStatus();
  }

  static void Rename(const Ids& ids, Json& summary) {
    const auto rename = [&](Json& id) {
      if (const auto own = ids.find(id); own != ids.end()) id = own->second;
    };
    for (Json& finding : summary["findings"]) rename(finding["id"]);
    for (Json& op : summary["ops"]) {
      for (Json& counts : op["properties"]) {
        if (counts.contains("findings"))
          std::ranges::for_each(counts["findings"], rename);
      }
    }
  }

  const Path path_;
  const std::vector<Unit>& units_;
  Ledger& ledger_;
  Listener& listener_;
  std::map<Path, std::filesystem::file_time_type> read_at_;
  std::map<Path, Json> summaries_;
  std::map<Path, Ids> ids_;
};

// The shards list again those of the units' findings that still fail.
std::set<std::string> FindingsOf(const std::vector<Unit>& units,
                                 const OutFolder& out) {
  std::set<std::string> ids;
  for (const Path& folder : EntriesOf(out.findings())) {
    absl::StatusOr<Entry> entry = ReadStoredFinding(folder);
    if (entry.ok() && UnitOf(entry->shown[0].diagnosis->c, units) != nullptr)
      ids.insert(folder.filename());
  }
  return ids;
}

// Ray's threads stay in a child, which a kill of this process ends too.
absl::Status Drive(const Json& plan,
                   absl::FunctionRef<absl::Status()> on_tick) {
  ray_stop_requested = 0;
  const auto request_stop = [](int) { ray_stop_requested = 1; };
  const absl::Cleanup restore = [on_int = std::signal(SIGINT, request_stop),
                                 on_term = std::signal(SIGTERM, request_stop)] {
    std::signal(SIGINT, on_int);
    std::signal(SIGTERM, on_term);
  };
  Process driver([&](Channel& channel) {
    channel.Send(
        ThePythonHost()->Call(kModule, "fuzz", Compact(plan)).message());
  });
  while (ray_stop_requested == 0) {
    Channel::Await({{&driver.channel()}}, absl::Seconds(1));
    const bool ended = driver.ExitStatus().has_value();
    if (const std::optional<Json> error = driver.channel().Receive()) {
      const std::string text = *error;
      return text.empty() ? absl::OkStatus() : UserError(text);
    }
    if (ended) return UserError("Ray's driver has died");
    OPSIEVE_RETURN_IF_ERROR(on_tick());
  }
  return absl::OkStatus();
}

void PrintOutcome(const Json& own, const Ledger& ledger, const OutFolder& out,
                  Console& console) {
  std::string headlines;
  for (const Entry& entry : ledger.entries()) {
    console.Print("\n" + out.ReportOf(entry));
    absl::StrAppend(&headlines, "  ", Headline(entry), "\n");
  }
  console.Print("\n" + TotalsOf(own) + "\n");
  for (const std::string& note : NotesOn(own))
    console.Print("  " + note + "\n");
  console.Print(VerdictOf(own) + (headlines.empty() ? ".\n" : ":\n") +
                headlines);
}

}  // namespace

absl::Status LoadRay() {
  if (ThePythonHost() == nullptr) return ImportModule(kModule).status();
  return ThePythonHost()->Call(kModule, "require_ray", "--ray");
}

absl::StatusOr<int> FuzzOnRay(const Request& request, uint64_t seed,
                              const std::vector<Unit>& units,
                              const OutFolder& out) {
  Ledger ledger;
  Console console(ledger, &out);
  FolderKeeper keeper(out, ledger, console);
  OPSIEVE_ASSIGN_OR_RETURN(const Scratch scratch, Scratch::Create(out.path()));
  const absl::Cleanup clear = [&] { Remove(scratch.path()); };
  Inbox inbox(scratch.path(), units, ledger, keeper);
  std::optional<Totals> totals;
  Json own = inbox.Summary();
  const absl::Duration start = Now();
  absl::Duration next_checkpoint;
  const auto collect = [&]() -> absl::Status {
    OPSIEVE_RETURN_IF_ERROR(inbox.Read());
    own = inbox.Summary();
    // A cluster that cannot be reached leaves the folder as it was.
    if (totals || own["runs"].empty()) return absl::OkStatus();
    OPSIEVE_ASSIGN_OR_RETURN(Totals joined,
                             Totals::Join(out, FindingsOf(units, out)));
    totals.emplace(std::move(joined));
    return absl::OkStatus();
  };
  absl::Status status = Drive(
      PlanOf(request, seed, units, out.path(), scratch.path()),
      [&]() -> absl::Status {
        OPSIEVE_RETURN_IF_ERROR(collect());
        console.OnProgress(
            std::min(absl::FDivDuration(Now() - start, request.fuzz.time), 1.0),
            own["cases"], 0);
        if (!totals || Now() < next_checkpoint) return absl::OkStatus();
        next_checkpoint = Now() + absl::Seconds(10);
        return totals->Checkpoint(own);
      });
  status.Update(collect());
  if (!totals) return status.ok() ? UserError("nothing was checked") : status;
  if (ray_stop_requested != 0) own["interrupted"] = true;
  // A lost attempt has been made up for.
  for (Json& run : own["runs"]) run["finished"] = true;
  if (!status.ok()) own["runs"].back()["error"] = status.message();
  PrintOutcome(own, ledger, out, console);
  status.Update(totals->Leave(own).status());
  OPSIEVE_RETURN_IF_ERROR(status);
  console.Print("The report is " + (out.path() / kPageFile).string() + "\n");
  if (!CheckedSomething(own)) return UserError("nothing was checked");
  return ledger.CountNew();
}

}  // namespace opsieve
