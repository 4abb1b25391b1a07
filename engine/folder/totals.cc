#include "engine/folder/totals.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/folder/saved_run.h"
#include "engine/workers/process.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr char kFile[] = "campaign.json";
constexpr int kTotalsVersion = 1;
constexpr absl::Duration kBetweenPages = absl::Minutes(1);

struct State {
  Json Sum() const {
    std::vector<Json> parts = {earlier};
    for (const Json& part : running) parts.push_back(part);
    return MergeSummaries(parts);
  }

  Json earlier = MergeSummaries({});
  Json running = Json::object();
};

State ReadState(const JsonNode& node) {
  node.CheckVersion(kTotalsVersion);
  node.AllowKeys({"version", "earlier", "running"});
  State state = {node["earlier"].json(), node["running"].json()};
  CheckWholeSummary(node["earlier"]);
  if (!state.running.is_object()) node["running"].Fail("expected an object");
  for (const auto& item : state.running.items())
    CheckWholeSummary(node["running"][item.key()]);
  return state;
}

absl::StatusOr<State> LoadState(const OutFolder& out) {
  const Path file = out.path() / kFile;
  if (!Exists(file)) return State();
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ReadJsonFile(file));
  absl::StatusOr<State> state = Read(json, ReadState);
  if (state.ok()) return state;
  return UserError(file.string(), ": ", state.status().message(),
                   "; without this file, only the counts start again");
}

absl::Status SaveState(const State& state, const OutFolder& out) {
  return WriteFile(out.path() / kFile, Compact({{"version", kTotalsVersion},
                                                {"earlier", state.earlier},
                                                {"running", state.running}}));
}

void Retire(const std::string& name, State& state) {
  state.earlier = MergeSummaries({{state.earlier, state.running[name]}});
  state.running.erase(name);
}

std::set<Json> RunsOf(const Json& summary) {
  std::set<Json> ids;
  for (const Json& run : summary["runs"]) ids.insert(run["id"]);
  return ids;
}

// An older opsieve, or `report`, has written summary.json and nothing else.
void AdoptSummary(const OutFolder& out, State& state) {
  if (!state.running.empty() || EntriesOf(out.corpus()).empty()) return;
  absl::StatusOr<Json> summary = ReadSummary(out.path());
  if (!summary.ok()) return;
  const std::set<Json> all = RunsOf(*summary);
  const std::set<Json> own = RunsOf(state.earlier);
  if (all == own || !std::ranges::includes(all, own)) return;
  summary->erase("merged");
  state.earlier = *std::move(summary);
}

void Drop(const std::set<std::string>& ids, Json& summary) {
  const auto is_dropped = [&](const Json& id) {
    return id.is_string() && ids.contains(id);
  };
  std::erase_if(summary["findings"].get_ref<Json::array_t&>(),
                [&](const Json& finding) { return is_dropped(finding["id"]); });
  for (Json& op : summary["ops"]) {
    for (Json& counts : op["properties"]) {
      if (!counts.contains("findings")) continue;
      std::erase_if(counts["findings"].get_ref<Json::array_t&>(), is_dropped);
      if (!counts["findings"].empty()) continue;
      counts.erase("findings");
      counts.erase("failed");
    }
  }
}

// How the earlier runs ended is no longer news.
void Settle(Json& earlier) {
  earlier["interrupted"] = false;
  for (const char* key : {"skipped", "stale", "outside_domain"})
    earlier[key] = Json::array();
  for (Json& run : earlier["runs"]) {
    run["finished"] = true;
    run.erase("error");
  }
}

// What a kill has left of files that were about to replace others.
void RemovePartialFiles(const OutFolder& out) {
  for (const Path& folder : {out.path(), out.unconfirmed()}) {
    for (const Path& file : EntriesOf(folder)) {
      std::error_code error;
      const auto age = std::chrono::file_clock::now() -
                       std::filesystem::last_write_time(file, error);
      if (!error && age > std::chrono::minutes(1) &&
          RE2::FullMatch(file.filename().string(),
                         R"(\..+\.(json|html|xml|md|txt)\.\d+)"))
        Remove(file);
    }
  }
}

}  // namespace

Totals::Totals(const OutFolder& out, Scratch presence)
    : out_(out),
      presence_(std::move(presence)),
      next_pages_(Now() + kBetweenPages) {}

absl::StatusOr<Totals> Totals::Join(const OutFolder& out,
                                    const std::set<std::string>& dropped) {
  OPSIEVE_ASSIGN_OR_RETURN(Scratch presence, Scratch::Create(out.path()));
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock, out.Lock());
  OPSIEVE_ASSIGN_OR_RETURN(State state, LoadState(out));
  const Json running = state.running;
  for (const auto& item : running.items()) {
    if (!Scratch::IsInUse(out.path(), item.key())) Retire(item.key(), state);
  }
  AdoptSummary(out, state);
  std::set<std::string> gone = dropped;
  for (const Json& finding : state.earlier["findings"]) {
    const std::string id = finding["id"];
    if (finding["status"] == "new" && !Exists(out.findings() / id))
      gone.insert(id);
  }
  Drop(gone, state.earlier);
  Settle(state.earlier);
  RemovePartialFiles(out);
  OPSIEVE_RETURN_IF_ERROR(SaveState(state, out));
  return Totals(out, std::move(presence));
}

absl::Status Totals::Checkpoint(const Json& own) {
  return Save(own, /*leaves=*/false).status();
}

absl::StatusOr<Json> Totals::Leave(const Json& own) {
  return Save(own, /*leaves=*/true);
}

absl::StatusOr<Json> Totals::Save(const Json& own, bool leaves) {
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock lock, out_.Lock());
  OPSIEVE_ASSIGN_OR_RETURN(State state, LoadState(out_));
  const std::string name = presence_.path().filename();
  state.running[name] = own;
  if (leaves) Retire(name, state);
  OPSIEVE_RETURN_IF_ERROR(SaveState(state, out_));
  if (leaves) Remove(presence_.path());
  Json sum = state.Sum();
  OPSIEVE_RETURN_IF_ERROR(SaveSummary(sum, out_.path()));
  if (leaves || Now() >= next_pages_) {
    OPSIEVE_RETURN_IF_ERROR(SaveReports(sum, out_.path()));
    next_pages_ = Now() + kBetweenPages;
  }
  return sum;
}

}  // namespace opsieve
