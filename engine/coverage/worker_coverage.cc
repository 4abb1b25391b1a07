#include "engine/coverage/worker_coverage.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/log/absl_check.h"

namespace opsieve {
namespace {

// libFuzzer finds these by their section, and scans them after each case.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used,
  gnu::aligned(64)]] std::array<uint8_t, 8192> block_counters;

size_t OffsetInPage(std::span<uint8_t> bytes) {
  return reinterpret_cast<uintptr_t>(bytes.data()) % getpagesize();
}

std::span<uint8_t> PagesOf(std::span<uint8_t> bytes) {
  const size_t page = getpagesize();
  const size_t before = OffsetInPage(bytes);
  return {bytes.data() - before,
          (before + bytes.size() + page - 1) / page * page};
}

// The pages hold other variables too, and ASan's red zones between them.
[[gnu::no_sanitize("address")]] void CopyUnchecked(
    std::span<const uint8_t> from, volatile uint8_t* to) {
  for (const uint8_t byte : from) *to++ = byte;
}

bool HasNews(std::span<const uint8_t> counters,
             std::span<const uint8_t> known) {
  uint8_t news = 0;
  for (size_t i = 0; i < known.size(); ++i) news |= counters[i] & ~known[i];
  return news != 0;
}

Json ToJson(const BlockMap::value_type& item) {
  const auto& [block, reached] = item;
  return {block.file, block.line, block.function, block.ordinal,
          reached.has_value()};
}

}  // namespace

WorkerCoverage::WorkerCoverage(RunCoverage& run, const Subject& subject,
                               size_t job)
    : coverage_(run.backends[subject.backend->name]),
      job_(job),
      trapped_(run.breakpoints.For(subject)) {
  for (const CountedLibrary& library : run.libraries)
    shared_.push_back(
        {library, SharedArray<uint8_t>(PagesOf(library.counters).size())});
}

void WorkerCoverage::Start(const Channel& channel) {
  channel_ = &channel;
  for (Shared& shared : shared_) {
    for (const std::optional<Reach>& reach : coverage_.counted[&shared.library])
      shared.known.push_back(reach ? UINT8_MAX : 0);
    shared.known.resize(shared.library.counters.size());
    std::ranges::fill(shared.library.counters, 0);
    const std::span<uint8_t> own = PagesOf(shared.library.counters);
    CopyUnchecked(own, shared.pages.data());
    ABSL_PCHECK(mremap(shared.pages.data(), own.size(), own.size(),
                       MREMAP_MAYMOVE | MREMAP_FIXED,
                       own.data()) != MAP_FAILED);
  }
}

void WorkerCoverage::Enter(Slot& slot) {
  slot_ = &slot;
  for (TrappedLibrary* library : trapped_) library->Enter(job_, slot_->blocks);
  slot_->has_breakpoints = !trapped_.empty();
}

void WorkerCoverage::CountNew(size_t blocks) const {
  if (slot_ != nullptr) slot_->blocks += static_cast<int64_t>(blocks);
}

// The worker starts with what the supervisor knows, and so sends only news.
Coverage::Counts WorkerCoverage::Add(std::vector<SourceBlock> blocks) {
  std::vector<BlockMap::iterator> items;
  Json news;
  for (SourceBlock& block : blocks) {
    const auto [item, is_new] =
        coverage_.declared.emplace(std::move(block), std::nullopt);
    items.push_back(item);
    if (is_new) news.push_back(ToJson(*item));
  }
  Send(news);
  const size_t first =
      std::exchange(blocks_added_, blocks_added_ + items.size());
  return [this, first, items](std::span<const uint8_t> counts) {
    Json reached;
    for (size_t i = 0; i < items.size(); ++i) {
      if (counts[i] == 0) continue;
      uint8_t& counter = block_counters[(first + i) % block_counters.size()];
      counter = std::max(counter, counts[i]);
      if (!std::exchange(items[i]->second, Reach()))
        reached.push_back(ToJson(*items[i]));
    }
    CountNew(reached.size());
    Send(reached);
  };
}

void WorkerCoverage::KeepCounters() {
  for (size_t l = 0; l < shared_.size(); ++l) {
    auto& [library, pages, known] = shared_[l];
    if (!HasNews(library.counters, known)) continue;
    std::vector<size_t> news;
    for (size_t i = 0; i < known.size(); ++i) {
      if (library.counters[i] != 0 && std::exchange(known[i], UINT8_MAX) == 0)
        news.push_back(i);
    }
    CountNew(news.size());
    channel_->Send({{"library", l}, {"counters", news}});
  }
}

void WorkerCoverage::Send(const Json& blocks) const {
  if (!blocks.empty()) channel_->Send({{"blocks", blocks}});
}

bool WorkerCoverage::Receive(const Json& message) {
  if (message.contains("counters")) {
    for (const Json& counter : message["counters"])
      NoteCounter(shared_[message["library"].get<size_t>()].library, counter);
    return true;
  }
  if (!message.contains("blocks")) return false;
  for (const Json& item : message["blocks"]) {
    std::optional<Reach>& reach =
        coverage_.declared[{item[0], item[1], item[2], item[3]}];
    if (!reach && item[4].get<bool>()) reach = {job_, Now()};
  }
  return true;
}

void WorkerCoverage::NoteCounter(const CountedLibrary& library,
                                 size_t counter) {
  std::vector<std::optional<Reach>>& reaches = coverage_.counted[&library];
  reaches.resize(library.counters.size());
  if (!reaches[counter]) reaches[counter] = {job_, Now()};
}

void WorkerCoverage::Finish() {
  for (const auto& [library, pages, known] : shared_) {
    const std::span<uint8_t> last =
        pages.subspan(OffsetInPage(library.counters));
    for (size_t i = 0; i < library.counters.size(); ++i) {
      if (last[i] != 0) NoteCounter(library, i);
    }
  }
  coverage_.end = Now();
}

}  // namespace opsieve
