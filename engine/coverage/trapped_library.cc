#include "engine/coverage/trapped_library.h"

#include <sched.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/log/absl_check.h"
#include "engine/workers/process.h"

namespace opsieve {
namespace {

constexpr uint8_t kInt3 = 0xcc;
constexpr uint32_t kPageBytes = 4096;
// Each range of pages costs each worker three system calls.
constexpr uint32_t kWidestGap = 64 * kPageBytes;

TrappedLibrary* last_entered = nullptr;

template <typename Range>
std::vector<Range> PageRangesOf(std::span<const CodeFunction> functions) {
  std::vector<Range> ranges;
  for (const CodeFunction& function : functions) {
    const uint32_t begin = function.offset / kPageBytes * kPageBytes;
    if (ranges.empty() || begin > uint64_t{ranges.back().end} + kWidestGap)
      ranges.push_back({begin});
    ranges.back().end =
        (function.end() + kPageBytes - 1) / kPageBytes * kPageBytes;
  }
  return ranges;
}

}  // namespace

absl::StatusOr<std::unique_ptr<TrappedLibrary>> TrappedLibrary::Create(
    const std::string& path, uintptr_t base, const char* part) {
  OPSIEVE_ASSIGN_OR_RETURN(ElfFile file, ElfFile::Open(path));
  std::vector<CodeFunction> functions = file.Functions(part);
  if (functions.empty()) return UserError("it lists no functions");
  std::unique_ptr<TrappedLibrary> library(
      new TrappedLibrary(path, base, std::move(file), std::move(functions)));
  OPSIEVE_RETURN_IF_ERROR(library->CopyCode());
  for (const CodeFunction& function : library->functions_)
    library->Arm(function.offset);
  return library;
}

TrappedLibrary::TrappedLibrary(std::string path, uintptr_t base, ElfFile file,
                               std::vector<CodeFunction> functions)
    : path_(std::move(path)),
      base_(base),
      file_(std::move(file)),
      text_(*file_.Section(".text")),
      functions_(std::move(functions)),
      pages_(PageRangesOf<Range>(functions_)),
      finder_(std::ranges::max(functions_, {}, &CodeFunction::size).size),
      code_(pages_.back().end),
      block_bits_(code_.size() / 8),
      entered_(functions_.size()),
      hits_(code_bytes() / 2 + functions_.size()),
      hit_count_(1) {}

// The pages may hold other things than .text, so they are copied from memory.
[[gnu::no_sanitize("address")]] absl::Status TrappedLibrary::CopyCode() {
  for (const CodeFunction& function : functions_) {
    if (std::memcmp(Loaded(function.offset), Original(function.offset),
                    function.size) != 0)
      return UserError("its code in memory is not that of its file");
  }
  if (mprotect(code_.data(), kPageBytes, PROT_READ | PROT_EXEC) != 0 ||
      mprotect(code_.data(), kPageBytes, PROT_READ | PROT_WRITE) != 0)
    return UserError("no copy of its code may run: ", std::strerror(errno));
  for (const auto [begin, end] : pages_)
    std::memcpy(&code_[begin], Loaded(begin), end - begin);
  return absl::OkStatus();
}

void TrappedLibrary::Enter(uint32_t job, std::atomic<int64_t>& gained) {
  job_ = job;
  gained_ = &gained;
  entered_before_ = std::exchange(last_entered, this);
  for (const auto [begin, end] : pages_) {
    const size_t size = end - begin;
    // An old size of 0 maps the same memory once more. It is ready before it
    // takes its place, since a back end's threads may be running there.
    void* again = mremap(&code_[begin], 0, size, MREMAP_MAYMOVE);
    ABSL_PCHECK(again != MAP_FAILED &&
                mprotect(again, size, PROT_READ | PROT_EXEC) == 0 &&
                mremap(again, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                       Loaded(begin)) != MAP_FAILED);
  }
}

bool TrappedLibrary::Resume([[maybe_unused]] const siginfo_t& info,
                            [[maybe_unused]] void* context) {
#ifdef __x86_64__
  // A signal that was sent, as by raise(), has no code above 0.
  if (info.si_code <= 0) return false;
  greg_t& next = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  for (TrappedLibrary* library = last_entered; library != nullptr;
       library = library->entered_before_) {
    if (!library->Trap(next - 1)) continue;
    --next;
    return true;
  }
#endif
  return false;
}

// Any number of threads and workers may be here for one block, and any may be
// killed, so each step can be taken twice.
bool TrappedLibrary::Trap(uintptr_t address) {
  const CodeFunction* function = FunctionAt(address - base_);
  const auto offset = static_cast<uint32_t>(address - base_);
  if (function == nullptr || !IsBlock(offset)) return false;
  const int error = errno;
  ArmBlocks(*function);
  if (std::atomic_ref(code_[offset]).exchange(*Original(offset)) == kInt3) {
    ++*gained_;
    const size_t index = std::atomic_ref(hit_count_[0]).fetch_add(1);
    if (index < hits_.size())
      hits_[index] = {offset, job_, absl::ToDoubleSeconds(Now())};
  }
  errno = error;
  return true;
}

void TrappedLibrary::ArmBlocks(const CodeFunction& function) {
  if (WasEntered(function)) return;
  while (finder_in_use_.test_and_set()) sched_yield();
  finder_.Find({Original(function.offset), function.size}, [&](int64_t at) {
    // Compilers move rare blocks to a function of their own.
    if ((at >= 0 && at < function.size) || FunctionAt(function.offset + at))
      Arm(function.offset + at);
  });
  finder_in_use_.clear();
  std::atomic_ref(entered_[&function - functions_.data()]).store(1);
}

void TrappedLibrary::Arm(uint32_t offset) {
  // The library's own int3 must stay a crash.
  if (*Original(offset) == kInt3) return;
  const uint8_t bit = 1 << offset % 8;
  if ((std::atomic_ref(block_bits_[offset / 8]).fetch_or(bit) & bit) == 0)
    std::atomic_ref(code_[offset]).store(kInt3, std::memory_order_relaxed);
}

bool TrappedLibrary::IsBlock(uint32_t offset) const {
  const uint8_t bits = std::atomic_ref(block_bits_[offset / 8]).load();
  return (bits >> offset % 8 & 1) != 0;
}

bool TrappedLibrary::WasEntered(const CodeFunction& function) const {
  return std::atomic_ref(entered_[&function - functions_.data()]).load() != 0;
}

std::vector<uint32_t> TrappedLibrary::BlocksOf(const CodeFunction& function) {
  ArmBlocks(function);
  std::vector<uint32_t> blocks;
  for (uint32_t offset = function.offset; offset < function.end(); ++offset) {
    if (IsBlock(offset)) blocks.push_back(offset);
  }
  return blocks;
}

size_t TrappedLibrary::code_bytes() const {
  size_t bytes = 0;
  for (const CodeFunction& function : functions_) bytes += function.size;
  return bytes;
}

std::span<const TrappedLibrary::Hit> TrappedLibrary::hits() const {
  return {hits_.data(), std::min(hit_count_[0], hits_.size())};
}

const CodeFunction* TrappedLibrary::FunctionAt(uint64_t offset) const {
  const auto next =
      std::ranges::upper_bound(functions_, offset, {}, &CodeFunction::end);
  return next != functions_.end() && next->offset <= offset ? &*next : nullptr;
}

uint8_t* TrappedLibrary::Loaded(uint32_t offset) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<uint8_t*>(base_ + offset);
}

const uint8_t* TrappedLibrary::Original(uint32_t offset) const {
  return &file_.Bytes(text_)[offset - text_.sh_addr];
}

}  // namespace opsieve
