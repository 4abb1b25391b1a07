#include "engine/coverage/coverage_totals.h"

#include <algorithm>
#include <cpptrace/utils.hpp>

#include "engine/folder/files.h"
#include "engine/reports/summary.h"

namespace opsieve {
namespace {

// Disassembling this much code, and finding its lines, takes seconds.
constexpr size_t kLargeCodeBytes = size_t{2} << 20;

using Hit = TrappedLibrary::Hit;
using Reaches = std::vector<std::optional<Reach>>;

class Adder {
 public:
  explicit Adder(const BlockMap& declared) : blocks_(declared) {
    if (!declared.empty())
      totals_.parts.emplace_back("the shaders that the run built");
  }

  void Add(const CountedLibrary& library, Reaches reaches, Reach start) {
    std::vector<uintptr_t> addresses;
    for (size_t i = 0; i < reaches.size(); ++i) {
      addresses.push_back(library.table[i].address);
      // The supervisor's own counters hold what ran as the library was loaded.
      if (!reaches[i] && library.counters[i] != 0) reaches[i] = start;
    }
    AddByLine(library.path, Locate(library.path, library.base, addresses),
              reaches);
  }

  void Add(TrappedLibrary& library, std::vector<Hit> hits) {
    std::ranges::sort(hits, {}, &Hit::offset);
    if (library.code_bytes() > kLargeCodeBytes)
      return AddByFunction(library, hits);
    std::vector<uintptr_t> addresses;
    Reaches reaches;
    for (const CodeFunction& function : library.functions()) {
      const bool skipped = RunsOnLoad(function.symbol);
      for (const uint32_t offset : library.BlocksOf(function)) {
        if (skipped) continue;
        addresses.push_back(library.base() + offset);
        reaches.push_back(ReachOf(offset, hits));
      }
    }
    AddByLine(library.path(), Locate(library.path(), library.base(), addresses),
              reaches);
  }

  CoverageTotals Finish() && {
    for (const auto& [block, reach] : blocks_)
      Count(totals_.lines[{block.file, block.line, block.function}], reach);
    std::ranges::sort(totals_.reached, {}, &Reach::clock);
    return std::move(totals_);
  }

 private:
  // Before any breakpoint is set.
  static bool RunsOnLoad(std::string_view symbol) {
    return std::ranges::any_of(
        std::array{"_GLOBAL__sub_I", "__cxx_global_var_init",
                   "__static_initialization", "TORCH_LIBRARY_"},
        [&](const char* part) { return symbol.contains(part); });
  }

  static std::optional<Reach> ReachOf(uint32_t offset,
                                      std::span<const Hit> hits) {
    const auto hit = std::ranges::lower_bound(hits, offset, {}, &Hit::offset);
    if (hit == hits.end() || hit->offset != offset) return std::nullopt;
    return Reach{hit->job, absl::Seconds(hit->clock)};
  }

  void Count(CoverageTotals::Line& line, const std::optional<Reach>& reach) {
    ++totals_.blocks;
    ++line.all;
    line.missed += reach ? 0 : 1;
    if (reach) totals_.reached.push_back(*reach);
  }

  void AddByLine(const Path& path,
                 const std::vector<std::optional<SourceBlock>>& blocks,
                 const Reaches& reaches) {
    for (size_t i = 0; i < blocks.size(); ++i) {
      const std::optional<SourceBlock>& block = blocks[i];
      totals_.left_out += block ? 0 : 1;
      if (!block) continue;
      std::optional<Reach>& first = blocks_[*block];
      const std::optional<Reach>& reach = reaches[i];
      if (!first || (reach && reach->clock < first->clock)) first = reach;
    }
    totals_.parts.push_back(path.filename());
  }

  void AddByFunction(TrappedLibrary& library, std::span<const Hit> hits) {
    const std::string file = Path(library.path()).filename();
    int64_t entered = 0;
    for (const CodeFunction& function : library.functions()) {
      if (!library.WasEntered(function)) continue;
      ++entered;
      const std::string name =
          *function.symbol == '\0'
              ? absl::StrCat("0x", absl::Hex(function.offset))
              : ShortName(cpptrace::demangle(function.symbol));
      CoverageTotals::Line& line = totals_.lines[{file, 0, name}];
      for (const uint32_t offset : library.BlocksOf(function))
        Count(line, ReachOf(offset, hits));
    }
    const int64_t all = std::ssize(library.functions());
    totals_.functions += all;
    totals_.functions_entered += entered;
    totals_.parts.push_back(absl::StrCat("the ", WithCommas(entered),
                                         " functions that it entered, of ",
                                         WithCommas(all), " in ", file));
  }

  BlockMap blocks_;
  CoverageTotals totals_;
};

}  // namespace

CoverageTotals TotalsOf(const RunCoverage& coverage,
                        const std::string& backend) {
  const std::span<const Job> jobs = coverage.jobs;
  const auto is_own = [&](const Job& job) {
    return job.unit->subject.backend->name == backend;
  };
  const BackendCoverage& own = coverage.backends.at(backend);
  Adder adder(own.declared);
  const Reach start = {std::ranges::find_if(jobs, is_own)->index,
                       coverage.start};
  for (const auto& [library, reaches] : own.counted)
    adder.Add(*library, reaches, start);
  for (const auto& library : coverage.breakpoints.all()) {
    std::vector<Hit> hits;
    for (const Hit& hit : library->hits()) {
      if (hit.clock > 0 && is_own(jobs[hit.job])) hits.push_back(hit);
    }
    if (!hits.empty()) adder.Add(*library, std::move(hits));
  }
  return std::move(adder).Finish();
}

}  // namespace opsieve
