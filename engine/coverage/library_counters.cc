#include "engine/coverage/library_counters.h"

#include <link.h>

#include <algorithm>
#include <cpptrace/cpptrace.hpp>
#include <cpptrace/utils.hpp>
#include <functional>
#include <utility>

#include "engine/coverage/elf_file.h"
#include "engine/folder/files.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

// The symbols that bound these sections are hidden, so only the file has them.
CountedLibrary ReadSections(const dl_phdr_info& object) {
  CountedLibrary library = {
      *object.dlpi_name == '\0' ? "/proc/self/exe" : object.dlpi_name,
      object.dlpi_addr};
  const absl::StatusOr<ElfFile> file = ElfFile::Open(library.path);
  const auto find = [&]<typename T>(std::string_view name, std::span<T>& out) {
    const Elf64_Shdr* section = file.ok() ? file->Section(name) : nullptr;
    if (section == nullptr) return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    out = {reinterpret_cast<T*>(library.base + section->sh_addr),
           section->sh_size / sizeof(T)};
  };
  find("__sancov_cntrs", library.counters);
  find("__sancov_pcs", library.table);
  return library;
}

// A user's kernel may itself be in namespace at, so a file's name comes first.
bool IsThirdParty(const SourceBlock& block) {
  static const LazyRE2 kHeaders = {
      R"(^/usr/include/|/sysroot/|/lib/(clang|gcc)/|/libstdc\+\+-v3/|)"
      R"(/include/(c\+\+|ATen|c10|torch|absl|boost|opsieve)/)"};
  static const LazyRE2 kNames = {
      R"(^(std|__gnu_cxx|at|c10|caffe2|torch|absl|boost)::|^_ZN?K?(St|3c10|2at)|^__|^operator )"};
  return block.line == 0 ? RE2::PartialMatch(block.function, *kNames)
                         : RE2::PartialMatch(block.file, *kHeaders);
}

}  // namespace

std::string ShortName(const std::string& demangled) {
  static const LazyRE2 kAnonymous = {R"(\(anonymous namespace\)::)"};
  std::string name = cpptrace::prune_symbol(demangled);
  RE2::GlobalReplace(&name, *kAnonymous, "");
  return name;
}

std::vector<std::optional<SourceBlock>> Locate(
    const std::string& path, uintptr_t base,
    const std::vector<uintptr_t>& addresses) {
  const cpptrace::raw_trace trace = {addresses};
  const cpptrace::stacktrace frames = trace.resolve();
  std::vector<std::optional<SourceBlock>> blocks;
  // Inlined calls come first, and the function that holds them last.
  bool innermost = true;
  for (const cpptrace::stacktrace_frame& frame : frames) {
    if (!std::exchange(innermost, !frame.is_inline)) continue;
    const uintptr_t offset = addresses[blocks.size()] - base;
    const int line = static_cast<int>(frame.line.value_or(0));
    SourceBlock block = {
        line == 0 ? path : Path(frame.filename).lexically_normal().string(),
        line, ShortName(frame.symbol),
        static_cast<int>(line == 0 ? offset : frame.column.value_or(0))};
    blocks.push_back(IsThirdParty(block) ? std::nullopt
                                         : std::optional(std::move(block)));
  }
  // Where code has lines, a block without one is the compiler's own.
  const auto has_line = [](const auto& block) {
    return block && block->line != 0;
  };
  if (std::ranges::any_of(blocks, has_line))
    std::ranges::replace_if(blocks, std::not_fn(has_line), std::nullopt);
  return blocks;
}

std::vector<CountedLibrary> FindCountedLibraries() {
  std::vector<CountedLibrary> libraries;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* found) {
        static_cast<std::vector<CountedLibrary>*>(found)->push_back(
            ReadSections(*object));
        return 0;
      },
      &libraries);
  std::erase_if(libraries, [](const CountedLibrary& library) {
    return library.table.empty() ||
           library.table.size() != library.counters.size();
  });
  return libraries;
}

}  // namespace opsieve
