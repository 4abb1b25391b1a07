// The commands that run kernels.

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/strip.h"
#include "backends/python_host.h"
#include "core/case_text.h"
#include "engine/campaign/console.h"
#include "engine/campaign/ray_campaign.h"
#include "engine/campaign/stale.h"
#include "engine/commands/commands.h"
#include "engine/coverage/run_coverage.h"
#include "engine/folder/folder_keeper.h"
#include "engine/folder/resume.h"
#include "engine/folder/saved_run.h"
#include "engine/folder/totals.h"
#include "engine/reports/document.h"
#include "engine/reports/formats.h"
#include "engine/reports/report.h"
#include "engine/reports/run_record.h"
#include "engine/reports/summary.h"
#include "engine/selection/isa.h"
#include "engine/selection/stored_cases.h"

namespace opsieve {
namespace {

std::vector<std::string> AbsolutePaths(const std::vector<std::string>& paths) {
  std::vector<std::string> absolute;
  absolute.reserve(paths.size());
  for (const std::string& path : paths) {
    if (!path.starts_with(kModulePrefix))
      absolute.push_back(std::filesystem::absolute(path).lexically_normal());
  }
  return absolute;
}

// With the flags that bear on a verdict. The case says the rest.
std::vector<std::string> ReplayCommand(const Request& request) {
  if (!request.replay.empty()) return request.replay;
  const Selection& selection = request.selection;
  std::vector<std::string> words = {request.program, "replay"};
  const auto add = [&](const char* flag,
                       const std::vector<std::string>& values) {
    for (const std::string& value : values)
      words.insert(words.end(), {flag, value});
  };
  for (std::string_view library : selection.libraries) {
    const bool is_module = absl::ConsumePrefix(&library, kModulePrefix);
    add(is_module ? "--import" : "--load", {std::string(library)});
  }
  add("--samples", selection.samples);
  add("--dtype", selection.dtypes);
  add("--layout", selection.layouts);
  add("--domain", selection.domains);
  add("--property", selection.properties);
  const CampaignOptions& campaign = request.campaign;
  if (!campaign.backend.device.empty())
    add("--device", {campaign.backend.device});
  if (campaign.timeout != CampaignOptions().timeout)
    add("--timeout", {absl::FormatDuration(campaign.timeout)});
  if (selection.precision.relative > 0)
    add("--relative-error", {ToText(selection.precision.relative)});
  if (selection.precision.absolute > 0)
    add("--absolute-error", {ToText(selection.precision.absolute)});
  if (selection.precision.flushes_subnormals)
    words.emplace_back("--flushes-subnormals");
  if (campaign.backend.validate) words.emplace_back("--validate");
  if (request.no_known) words.emplace_back("--no-known");
  return words;
}

OutFolder OutFolderAt(const Path& path, const Request& request) {
  return {path,
          ReplayCommand(request),
          {AbsolutePaths(request.selection.libraries), request.campaign.timeout,
           request.campaign.backend.device}};
}

// Starts each back end once, so that a missing device is an error up front.
absl::StatusOr<std::string> Introduction(const std::vector<Unit>& units,
                                         const Request& request) {
  std::map<const BackendInfo*, int> counts;
  std::string customs;
  for (const Unit& unit : units) {
    ++counts[unit.subject.backend];
    if (!unit.like.empty() && !unit.subject.is_libtorch())
      absl::StrAppend(&customs, "  ", unit.subject.op, " like ", unit.like,
                      "\n");
  }
  std::string text;
  for (const auto& [backend, count] : counts) {
    OPSIEVE_ASSIGN_OR_RETURN(const std::string device,
                             ProbeBackend(*backend, request.campaign.backend));
    absl::StrAppend(&text, count,
                    count == 1 ? " operator on " : " operators on ",
                    backend->name, " (", device, ")\n");
  }
  return text + customs;
}

absl::Status NothingWasChecked(const Tally& total) {
  return UserError("nothing was checked", total.unsupported > 0 ? ": " : "",
                   total.reasons[0].text.data());
}

absl::Status SaveUnreached(const CoverageReport& coverage, const Path& folder,
                           Console& console) {
  const Path unreached = folder / "unreached.txt";
  if (coverage.unreached.empty()) {
    std::error_code ignored;
    std::filesystem::remove(unreached, ignored);  // An earlier run's.
    return absl::OkStatus();
  }
  console.Print(
      absl::StrCat("Blocks never reached are in ", unreached.string(), "\n"));
  return WriteFile(unreached, coverage.unreached);
}

absl::Status SaveAlone(const Json& summary, const OutFolder& out) {
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock, out.Lock());
  OPSIEVE_RETURN_IF_ERROR(SaveSummary(summary, out.path()));
  return SaveReports(summary, out.path());
}

absl::Status SaveTotals(const Json& own, Totals& totals, Console& console) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json all, totals.Leave(own));
  if (all["runs"].size() > 1)
    console.Print("In this folder: " + TotalsOf(all) + "\n");
  return absl::OkStatus();
}

// A known-findings file may have been copied without the cases beside it.
std::string ForgetMissingExamples(Ledger& ledger) {
  std::vector<Path> missing;
  for (Entry& entry : ledger.entries()) {
    if (!entry.example.empty() && !Exists(entry.example))
      missing.push_back(std::exchange(entry.example, {}));
  }
  if (missing.empty()) return "";
  return absl::StrCat(Count(std::ssize(missing), "known finding"),
                      " cannot be checked for staleness, for lack of a case: ",
                      missing[0].string(),
                      missing.size() > 1 ? " and more\n" : "\n");
}

// What differs between the commands.
struct Plan {
  std::vector<Unit> units;
  std::vector<std::string> skipped;
  int64_t left_out = 0;
  std::optional<Path> out;
  bool bundled_known = true;
  bool shrink = true;
  bool counts_blocks = false;
  bool resumes = false;
  std::string remark;
};

absl::StatusOr<int> Execute(
    const Request& request, const Plan& plan,
    absl::FunctionRef<std::unique_ptr<Workload>(const OutFolder*)>
        make_workload) {
  OPSIEVE_RETURN_IF_ERROR(UseIsa(request.campaign.isa));
  Ledger ledger;
  if (!request.no_known && plan.bundled_known)
    OPSIEVE_RETURN_IF_ERROR(ledger.LoadKnown(CorpusFolder() / "known"));
  for (const std::string& file : request.known)
    OPSIEVE_RETURN_IF_ERROR(ledger.LoadKnown(file));
  OPSIEVE_ASSIGN_OR_RETURN(const std::string introduction,
                           Introduction(plan.units, request));
  std::optional<OutFolder> out;
  if (plan.out) {
    out = OutFolderAt(*plan.out, request);
    OPSIEVE_RETURN_IF_ERROR(out->Create());
  }
  Console console(ledger, out ? &*out : nullptr);
  console.Print(introduction);
  for (const std::string& line : plan.skipped)
    console.Print(absl::StrCat("  skipped: ", line, "\n"));
  console.Print(plan.remark);
  console.Print(ForgetMissingExamples(ledger));
  Resumed resumed;
  std::optional<Totals> totals;
  if (plan.resumes) {
    OPSIEVE_ASSIGN_OR_RETURN(
        resumed, Resume(*out, plan.units, request.campaign,
                        request.selection.properties.empty(), ledger));
    console.Print(resumed.ToText());
    OPSIEVE_ASSIGN_OR_RETURN(Totals joined,
                             Totals::Join(*out, resumed.dropped));
    totals.emplace(std::move(joined));
  } else if (out) {
    RemoveSummary(out->path());
  }
  std::optional<FolderKeeper> keeper;
  if (out) keeper.emplace(*out, ledger, console);

  const absl::Duration start = Now();
  const RunRecord record(request.selection);
  CampaignOptions options = request.campaign;
  options.shrink = plan.shrink;
  std::optional<RunCoverage> coverage;
  if (plan.counts_blocks) options.coverage = &coverage.emplace();
  if (coverage && options.breakpoints)
    coverage->breakpoints = {plan.units, request.selection};
  // Its time starts now, so that a short one is not spent on breakpoints.
  const std::unique_ptr<Workload> workload =
      make_workload(out ? &*out : nullptr);
  Campaign campaign(plan.units, *workload, options, ledger,
                    keeper ? static_cast<Listener&>(*keeper) : console);
  if (totals) {
    resumed.HandTo(campaign.jobs());
    keeper->Watch(campaign.jobs(), [&] {
      Json json = Summary{campaign.jobs(), ledger, Now() - start}.ToJson();
      json["coverage"] = Json::array();
      Json run = record.SoFar(json, console.timeline());
      json["runs"].push_back(std::move(run));
      return totals->Checkpoint(json);
    });
  }
  absl::Status status = campaign.Run();
  if (keeper) status.Update(keeper->Finish());
  Summary summary = {campaign.jobs(),        ledger,        Now() - start,
                     campaign.interrupted(), plan.left_out, plan.skipped};
  if (status.ok() && !campaign.interrupted() && !workload->ListsFailures()) {
    // A known bug may lie in the kernels of another instruction set.
    if (options.isa.empty())
      status =
          MarkStale(plan.units, request.selection, options.backend, ledger);
    auto unchecked =
        FindUncheckedLayouts(plan.units, options.backend, plan.out);
    status.Update(unchecked.status());
    if (unchecked.ok()) summary.outside_domain = *std::move(unchecked);
  }
  for (const Entry& entry : ledger.entries()) {
    if (!entry.known())
      console.Print("\n" + (out ? out->ReportOf(entry) : Report(entry, {})));
  }
  const CoverageReport blocks =
      coverage ? ReportOn(*coverage) : CoverageReport();
  console.Print("\n" + blocks.text + summary.ToText());
  Json json = summary.ToJson();
  json["coverage"] = blocks.json;
  if (!CheckedSomething(json))
    status.Update(NothingWasChecked(summary.Total()));
  Json run = record.Finished(json, console.timeline(), status);
  json["runs"].push_back(std::move(run));
  if (out) {
    const absl::Status saved =
        totals ? SaveTotals(json, *totals, console) : SaveAlone(json, *out);
    status.Update(saved);
    status.Update(SaveUnreached(blocks, out->path(), console));
    if (ledger.CountNew() > 0)
      console.Print(absl::StrCat("Cases and repros are in ",
                                 out->findings().string(), "\n"));
    if (saved.ok())
      console.Print(absl::StrCat("The report is ",
                                 (out->path() / kPageFile).string(), "\n"));
  }
  OPSIEVE_RETURN_IF_ERROR(status);
  return ledger.CountNew();
}

absl::StatusOr<Plan> PlanGenerated(const Request& request, uint64_t seed) {
  OPSIEVE_ASSIGN_OR_RETURN(Units selected, Select(request.selection));
  return Plan{.units = std::move(selected.units),
              .skipped = std::move(selected.skipped),
              .out = request.out.value_or(std::string(kDefaultOut)),
              .remark = absl::StrCat(
                  "Seed ", seed, ", ", request.campaign.jobs,
                  request.campaign.jobs == 1 ? " job\n" : " jobs\n")};
}

absl::StatusOr<int> RunStored(const Request& request, Plan plan) {
  OPSIEVE_ASSIGN_OR_RETURN(StoredCases stored,
                           LoadCases(request.paths, request.selection));
  if (std::ranges::all_of(stored.cases, &std::vector<Incident>::empty)) {
    return UserError("nothing was checked: ", request.paths[0], " has no case",
                     stored.left_out > 0 ? " within the selection" : "");
  }
  plan.units = std::move(stored.units);
  plan.left_out = stored.left_out;
  return Execute(request, plan, [&](const OutFolder*) {
    return ReplayWorkload(std::move(stored.cases));
  });
}

}  // namespace

absl::StatusOr<int> Fuzz(const Request& request) {
  const uint64_t seed = request.seed.value_or(std::random_device()());
  const bool on_ray = !request.ray.address.empty();
  if (on_ray) OPSIEVE_RETURN_IF_ERROR(LoadRay());
  OPSIEVE_ASSIGN_OR_RETURN(Plan plan, PlanGenerated(request, seed));
  if (on_ray) {
    const OutFolder out = OutFolderAt(*plan.out, request);
    OPSIEVE_RETURN_IF_ERROR(out.Create());
    return FuzzOnRay(request, seed, plan.units, out);
  }
  plan.counts_blocks = plan.resumes = true;
  return Execute(request, plan, [&](const OutFolder* out) {
    return FuzzWorkload(request.fuzz, seed, out->corpus(), plan.units.size(),
                        request.campaign.jobs, request.campaign.guided);
  });
}

absl::StatusOr<int> Check(const Request& request) {
  const uint64_t seed = request.seed.value_or(0);
  OPSIEVE_ASSIGN_OR_RETURN(const Plan plan, PlanGenerated(request, seed));
  return Execute(request, plan, [&](const OutFolder*) {
    return CheckWorkload(request.cases, seed);
  });
}

absl::StatusOr<int> Replay(const Request& request) {
  return RunStored(request, {.out = request.out, .shrink = false});
}

absl::StatusOr<int> Minimize(const Request& request) {
  // A user who asks for a small case wants it even if the bug is a bundled one.
  return RunStored(request,
                   {.out = request.out.value_or(std::string(kDefaultOut)),
                    .bundled_known = false});
}

}  // namespace opsieve
