#include "engine/coverage/run_coverage.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "engine/coverage/coverage_totals.h"
#include "engine/reports/summary.h"

namespace opsieve {
namespace {

constexpr int kPointsInTime = 100;
constexpr size_t kOperatorsShown = 5;

double Seconds(absl::Duration time) {
  return std::round(absl::ToDoubleMilliseconds(time)) / 1000;
}

std::string Headline(const std::string& backend, const CoverageTotals& totals) {
  const int64_t reached = std::ssize(totals.reached);
  // Rounded down, so that 100% means all.
  const int64_t permille = 1000 * reached / totals.blocks;
  std::string text = absl::StrFormat(
      "Coverage on %s: %s of %s blocks (%d.%d%%) of %s", backend,
      WithCommas(reached), WithCommas(totals.blocks), permille / 10,
      permille % 10, absl::StrJoin(totals.parts, " and "));
  if (totals.left_out > 0) {
    absl::StrAppend(&text, ", leaving out ", WithCommas(totals.left_out),
                    " from others' headers or with no line");
  }
  return text + ".\n";
}

// In the form of a compiler's messages, which editors can follow.
std::string Unreached(const CoverageTotals& totals) {
  std::string text;
  for (const auto& [place, line] : totals.lines) {
    if (line.missed == 0) continue;
    const auto& [file, number, function] = place;
    absl::StrAppend(&text, file, number == 0 ? "" : absl::StrCat(":", number),
                    ": ", line.missed, " of ", line.all,
                    line.all == 1 ? " block" : " blocks", " never reached, in ",
                    function, "\n");
  }
  return text;
}

// Pairs of seconds and the blocks reached by then.
Json OverTime(const std::vector<Reach>& reached, absl::Duration start,
              absl::Duration length) {
  Json points;
  for (int i = 1; i <= kPointsInTime; ++i) {
    const absl::Duration time = length * i / kPointsInTime;
    const auto next =
        std::ranges::upper_bound(reached, start + time, {}, &Reach::clock);
    points.push_back(Json::array({Seconds(time), next - reached.begin()}));
  }
  return points;
}

std::string OverTimeText(const Json& points) {
  std::vector<std::string> steps;
  for (const int percent : {1, 10, 25, 50, 100}) {
    const Json& point = points[percent * kPointsInTime / 100 - 1];
    const double seconds = point[0];
    steps.push_back(absl::StrFormat("%s by %.*fs", WithCommas(point[1]),
                                    seconds < 1 ? 2 : seconds < 10, seconds));
  }
  return absl::StrCat("  over time: ", absl::StrJoin(steps, ", "), "\n");
}

// Those that were first to reach the most blocks come first.
Json ByOperator(const std::string& backend, const std::vector<Reach>& reached,
                std::span<const Job> jobs, absl::Duration start) {
  std::vector<int64_t> blocks(jobs.size());
  std::vector<absl::Duration> last(jobs.size());
  for (const Reach& reach : reached) {
    ++blocks[reach.job];
    last[reach.job] = reach.clock - start;
  }
  std::vector<size_t> order;
  for (const Job& job : jobs) {
    if (job.unit->subject.backend->name == backend) order.push_back(job.index);
  }
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return blocks[i]; });
  Json ops;
  for (const size_t i : order) {
    ops.push_back({{"op", jobs[i].unit->subject.op},
                   {"blocks", blocks[i]},
                   {"seconds", Seconds(jobs[i].spent)},
                   {"last_gain", Seconds(last[i])}});
  }
  return ops;
}

std::string ByOperatorText(const Json& ops) {
  if (ops.size() == 1) return "";
  std::vector<std::string> items;
  for (size_t i = 0; i < std::min(ops.size(), kOperatorsShown); ++i) {
    items.push_back(absl::StrCat(ops[i]["op"].get<std::string>(), " ",
                                 WithCommas(ops[i]["blocks"])));
  }
  if (ops.size() > items.size()) {
    items.push_back(absl::StrCat("and ", WithCommas(ops.size() - items.size()),
                                 " more in summary.json"));
  }
  return absl::StrCat("  first reached by: ", absl::StrJoin(items, ", "), "\n");
}

}  // namespace

CoverageReport ReportOn(const RunCoverage& coverage) {
  CoverageReport report = {coverage.breakpoints.remarks()};
  for (const auto& [backend, own] : coverage.backends) {
    const CoverageTotals totals = TotalsOf(coverage, backend);
    if (totals.blocks == 0) continue;
    Json json = {{"backend", backend},
                 {"reached", totals.reached.size()},
                 {"blocks", totals.blocks},
                 {"of", totals.parts},
                 {"left_out", totals.left_out}};
    if (totals.functions > 0) {
      json["functions"] = totals.functions;
      json["functions_entered"] = totals.functions_entered;
    }
    json["over_time"] =
        OverTime(totals.reached, coverage.start, own.end - coverage.start);
    json["ops"] =
        ByOperator(backend, totals.reached, coverage.jobs, coverage.start);
    const std::string headline = Headline(backend, totals);
    absl::StrAppend(&report.text, headline, OverTimeText(json["over_time"]),
                    ByOperatorText(json["ops"]));
    report.unreached += headline + Unreached(totals);
    report.json.push_back(std::move(json));
  }
  return report;
}

}  // namespace opsieve
