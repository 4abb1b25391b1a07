#include "engine/workers/postmortem.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <cpptrace/cpptrace.hpp>
#include <cpptrace/utils.hpp>
#include <cstring>
#include <map>
#include <span>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "backends/guarded_memory.h"
#include "engine/coverage/trapped_library.h"
#include "engine/folder/files.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

CrashRecord* crash_record = nullptr;

// Of a tool that was preloaded, and sets breakpoints of its own.
void (*earlier_trap_handler)(int, siginfo_t*, void*) = nullptr;

void OnSignal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGTRAP && TrappedLibrary::Resume(*info, context)) return;
  if (signal == SIGTRAP && info->si_code > 0 && earlier_trap_handler != nullptr)
    return earlier_trap_handler(signal, info, context);
  CrashRecord& record = *crash_record;
  // When several threads fault, the first one reports.
  if (int none = 0; !record.signal.compare_exchange_strong(none, signal)) {
    while (true) pause();
  }
  record.in_guard_page =
      signal == SIGSEGV && guarded_memory::IsGuardPage(info->si_addr);
#ifdef __x86_64__
  record.was_write =
      (static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
#endif
  record.depth = backtrace(record.frames.data(), record.frames.size());
  _exit(EXIT_FAILURE);
}

struct NamedFrame {
  std::string function;
  std::string library;
  std::string source;
};

// For a library with symbols and no lines, such as LibTorch. cpptrace would
// keep 200 MB of its symbols, whose page tables each later fork must copy.
bool ResolveBySymbol(const Dl_info& library, uintptr_t address,
                     NamedFrame& frame) {
  const absl::StatusOr<ElfFile> file = ElfFile::Open(library.dli_fname);
  if (!file.ok() || file->Section(".symtab") == nullptr ||
      file->Section(".debug_info") != nullptr ||
      file->Section(".gnu_debuglink") != nullptr)
    return false;
  const std::string symbol =
      file->SymbolAt(address - reinterpret_cast<uintptr_t>(library.dli_fbase));
  frame.function = cpptrace::prune_symbol(cpptrace::demangle(symbol));
  return true;
}

void ResolveByLine(uintptr_t address, NamedFrame& frame) {
  const cpptrace::raw_trace trace = {{address}};
  // Inlined calls come first, and the function that holds them last.
  for (const cpptrace::stacktrace_frame& resolved : trace.resolve()) {
    frame.function = cpptrace::prune_symbol(resolved.symbol);
    frame.source =
        resolved.line.value_or(0) == 0
            ? ""
            : absl::StrCat(Path(resolved.filename).filename().string(), ":",
                           resolved.line.value());
  }
}

// Cached, since a known crash comes again and again.
const NamedFrame& Resolve(void* address) {
  static absl::NoDestructor<std::map<void*, NamedFrame>> cache;
  const auto [entry, is_new] = cache->try_emplace(address);
  NamedFrame& frame = entry->second;
  if (!is_new) return frame;
  // A library that only the worker had loaded is unknown here.
  Dl_info library;
  if (dladdr(address, &library) == 0) return frame;
  frame.library = Path(library.dli_fname).filename();
  const uintptr_t call = reinterpret_cast<uintptr_t>(address) - 1;
  if (!ResolveBySymbol(library, call, frame)) ResolveByLine(call, frame);
  // Which of these ATen picks depends on the machine.
  RE2::GlobalReplace(&frame.function,
                     R"(\(anonymous namespace\)::|\b(AVX2|AVX512|DEFAULT)::)",
                     "");
  return frame;
}

// Without the handler and the kernel's trampoline.
std::span<void* const> Frames(const CrashRecord& record) {
  return std::span(record.frames)
      .first(record.depth)
      .subspan(std::min(record.depth, 2));
}

// abort() and memcpy() say nothing of whose fault it is.
std::string TopFrame(const CrashRecord& record) {
  for (void* address : Frames(record)) {
    Dl_info library;
    if (dladdr(address, &library) == 0 ||
        RE2::PartialMatch(library.dli_fname,
                          R"((^|/)lib(c|m|stdc\+\+|gcc_s)\.so)"))
      continue;
    const NamedFrame& frame = Resolve(address);
    return frame.function.empty() ? frame.library : frame.function;
  }
  return "unknown code";
}

Failure SignalFailure(const CrashRecord& record, int signal) {
  if (record.in_guard_page) {
    return {
        .property = Property::kMemory,
        .symptom =
            record.was_write ? Symptom::kStrayWrite : Symptom::kStrayRead,
        .message = absl::StrCat(record.was_write ? "wrote" : "read",
                                " outside its tensors, in ", TopFrame(record))};
  }
  const std::string message =
      absl::StrCat(strsignal(signal), " in ", TopFrame(record));
  return {
      .symptom = Symptom::kSignal, .message = message, .signature = message};
}

}  // namespace

void RecordCrashesIn(CrashRecord& record) {
  crash_record = &record;
  // The first call loads the unwinder, which a signal handler must not do.
  backtrace(record.frames.data(), 1);
  // A stack of its own, so that the handler survives an overflow.
  static std::array<char, 1 << 17> stack;
  const stack_t alternate = {.ss_sp = stack.data(), .ss_size = stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action = {};
  sigaction(SIGTRAP, nullptr, &action);
  if ((action.sa_flags & SA_SIGINFO) != 0 && action.sa_sigaction != OnSignal)
    earlier_trap_handler = action.sa_sigaction;
  action.sa_sigaction = OnSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, kStackSignal}) {
    sigaction(signal, &action, nullptr);
  }
}

bool MissedTrap(const Failure& failure, const CrashRecord& record) {
  return failure.symptom == Symptom::kSignal && record.signal == 0 &&
         failure.message.starts_with(strsignal(SIGTRAP));
}

std::string StackText(const CrashRecord& record) {
  std::string text;
  for (void* address : Frames(record)) {
    const NamedFrame& frame = Resolve(address);
    if (RE2::PartialMatch(
            frame.function,
            "^(opsieve::(TorchCall|Trial)|c10::Dispatcher::callBoxed)") ||
        frame.source.starts_with("make_boxed"))
      break;
    absl::StrAppend(&text, "  ", frame.function.empty() ? "??" : frame.function,
                    " (", frame.source.empty() ? frame.library : frame.source,
                    ")\n");
  }
  return text;
}

Failure Postmortem(const CrashRecord& record, int status,
                   std::string_view log) {
  Failure failure;
  std::string summary;
  if (RE2::PartialMatch(log, R"(SUMMARY: (\w+Sanitizer: .*))", &summary)) {
    // Under a sanitizer, operator new ends the process and does not throw.
    const bool too_big = RE2::PartialMatch(
        summary, "allocation-size-too-big|out-of-memory|calloc-overflow");
    failure = {.symptom = too_big ? Symptom::kOutOfMemory : Symptom::kSanitizer,
               .message = FirstLine(summary),
               .signature = Normalize(summary)};
  } else if (record.signal != 0) {
    failure = SignalFailure(record, record.signal);
  } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    failure = {.symptom = Symptom::kOutOfMemory,
               .message = "was killed, as for lack of memory"};
  } else if (WIFSIGNALED(status)) {
    failure = SignalFailure(record, WTERMSIG(status));
  } else {
    failure.signature = failure.message =
        absl::StrCat("ended the process with status ", WEXITSTATUS(status));
  }
  failure.detail = log;
  // A sanitizer's stacks end in dozens of opsieve's own frames.
  RE2::GlobalReplace(
      &failure.detail,
      R"( +#\d+ .* in opsieve::TorchCall::Run.*\n( +#\d+ .*\n)*)", "");
  return failure;
}

}  // namespace opsieve
