// Adds up summaries, for saved_run.h.

#include <algorithm>
#include <map>
#include <set>

#include "engine/folder/saved_run.h"

namespace opsieve {
namespace {

// Older ones keep their totals only, so that a folder stays small.
constexpr size_t kMostRunsWithSeries = 128;

// Numbers add, flags and lists unite, and the first text stays.
void AddUp(const Json& more, Json& total) {
  if (total.is_null()) {
    total = more;
  } else if (total.is_number_integer() && more.is_number_integer()) {
    total = static_cast<int64_t>(total.get<uint64_t>() + more.get<uint64_t>());
  } else if (total.is_number() && more.is_number()) {
    total = total.get<double>() + more.get<double>();
  } else if (total.is_boolean() && more.is_boolean()) {
    total = total.get<bool>() || more.get<bool>();
  } else if (total.is_object() && more.is_object()) {
    for (const auto& item : more.items())
      AddUp(item.value(), total[item.key()]);
  } else if (total.is_array() && more.is_array()) {
    for (const Json& item : more) {
      if (std::find(total.begin(), total.end(), item) == total.end())
        total.push_back(item);
    }
  }
}

void AddFinding(const Json& more, Json& total) {
  AddUp(more["hits"], total["hits"]);
  for (const auto& item : more.items()) {
    if (!total.contains(item.key())) total[item.key()] = item.value();
  }
  if (more.contains("found_at"))
    total["found_at"] = std::min(total["found_at"], more["found_at"]);
}

void KeepFirst(const Json&, Json&) {}

// A list of objects, of which those that agree in `keys` become one.
class Table {
 public:
  Table(std::vector<const char*> keys, void (*add)(const Json&, Json&))
      : keys_(std::move(keys)), add_(add) {}

  // The rows that `owner` has under `name`, if any.
  Table& Add(const Json& owner, const char* name) {
    if (!owner.contains(name)) return *this;
    for (const Json& row : owner[name]) {
      std::vector<std::string> key;
      key.reserve(keys_.size());
      for (const char* column : keys_) key.push_back(row[column]);
      const auto [at, is_new] = positions_.emplace(key, rows_.size());
      is_new ? rows_.push_back(row) : add_(row, rows_[at->second]);
    }
    return *this;
  }

  Json Take() { return std::move(rows_); }

 private:
  std::vector<const char*> keys_;
  void (*add_)(const Json& more, Json& total);
  std::map<std::vector<std::string>, size_t> positions_;
  Json rows_ = Json::array();
};

// A summary does not say which blocks were reached, so the best run's count is
// all that is sure.
void AddCoverage(const Json& more, Json& total) {
  Json ops = Table({"op"}, KeepFirst).Add(total, "ops").Add(more, "ops").Take();
  if (more["reached"] >= total["reached"]) total = more;
  if (!ops.empty()) total["ops"] = std::move(ops);
  total["at_least"] = true;
}

void DropStaleThatWereHit(Json& summary) {
  std::set<Json> hit;
  for (const Json& finding : summary["findings"]) hit.insert(finding["id"]);
  std::erase_if(summary["stale"].get_ref<Json::array_t&>(),
                [&](const Json& id) { return hit.contains(id); });
}

void DropOldSeries(Json& runs) {
  for (size_t i = 0; i + kMostRunsWithSeries < runs.size(); ++i) {
    runs[i].erase("timeline");
    runs[i].erase("coverage");
  }
}

}  // namespace

Json MergeSummaries(std::span<const Json> summaries) {
  std::map<std::string, Table> tables = {
      {"ops", {{"backend", "op"}, AddUp}},
      {"findings", {{"id", "status"}, AddFinding}},
      {"outside_domain", {{"backend", "op"}, KeepFirst}},
      {"coverage", {{"backend"}, AddCoverage}},
      {"runs", {{"id"}, KeepFirst}}};
  Json total = {{"cases", 0},
                {"seconds", 0.0},
                {"inconclusive", 0},
                {"unsupported", 0},
                {"avoided", 0},
                {"left_out", 0},
                {"interrupted", false},
                {"skipped", Json::array()},
                {"only_fell_back", Json::array()},
                {"stale", Json::array()}};
  for (const Json& summary : summaries) {
    for (auto& [name, table] : tables) table.Add(summary, name.c_str());
    for (const auto& item : summary.items()) {
      if (!tables.contains(item.key())) AddUp(item.value(), total[item.key()]);
    }
  }
  for (auto& [name, table] : tables) total[name] = table.Take();
  std::ranges::stable_sort(total["findings"].get_ref<Json::array_t&>(), {},
                           [](const Json& finding) { return finding["id"]; });
  DropStaleThatWereHit(total);
  DropOldSeries(total["runs"]);
  return total;
}

}  // namespace opsieve
