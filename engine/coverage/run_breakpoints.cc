#include "engine/coverage/run_breakpoints.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <utility>

#include "engine/folder/files.h"
#include "engine/selection/loading.h"

namespace opsieve {
namespace {

// at::native, and templates of its types and lambdas.
constexpr char kKernelSymbols[] = "2at6native";

bool IsCpuKernel(const Subject& subject) {
  return subject.is_libtorch() && subject.backend->name == kReferenceBackend;
}

// Null if it is not a loaded library.
const link_map* FindLoaded(const std::string& path) {
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return nullptr;
  link_map* map = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  dlclose(handle);
  return map;
}

bool HasCounters(const std::string& path) {
  const absl::StatusOr<ElfFile> file = ElfFile::Open(path);
  return file.ok() && file->Section("__sancov_cntrs") != nullptr;
}

}  // namespace

RunBreakpoints::RunBreakpoints(const std::vector<Unit>& units,
                               const Selection& selection) {
  if (!kHasBreakpoints) return;
  loaded_backends_ = Load(selection).value_or(Loaded()).backends;
  if (std::ranges::any_of(units, IsCpuKernel, &Unit::subject))
    libtorch_ = Add("libtorch_cpu.so", kKernelSymbols);
  if (std::ranges::none_of(
          units, [&](const Unit& unit) { return IsUsers(unit.subject); }))
    return;
  for (const std::string& path : selection.libraries)
    Add(std::filesystem::absolute(path), "");
}

TrappedLibrary* RunBreakpoints::Add(const std::string& path, const char* part) {
  const link_map* map = FindLoaded(path);
  if (map == nullptr || HasCounters(map->l_name) ||
      std::ranges::contains(all_, map->l_addr, &TrappedLibrary::base))
    return nullptr;
  auto library = TrappedLibrary::Create(map->l_name, map->l_addr, part);
  if (library.ok()) return all_.emplace_back(*std::move(library)).get();
  absl::StrAppend(&remarks_, "No breakpoints in ",
                  Path(path).filename().string(), ": ",
                  library.status().message(), ".\n");
  return nullptr;
}

bool RunBreakpoints::IsUsers(const Subject& subject) const {
  return (subject.backend->uses_dispatcher && !subject.is_libtorch()) ||
         std::ranges::contains(loaded_backends_, subject.backend->name);
}

std::vector<TrappedLibrary*> RunBreakpoints::For(const Subject& subject) const {
  std::vector<TrappedLibrary*> libraries;
  if (std::ranges::contains(given_up_, &subject)) return libraries;
  for (const std::unique_ptr<TrappedLibrary>& library : all_) {
    if (library.get() == libtorch_ ? IsCpuKernel(subject) : IsUsers(subject))
      libraries.push_back(library.get());
  }
  return libraries;
}

void RunBreakpoints::GiveUp(const Subject& subject) {
  if (For(subject).empty()) return;
  given_up_.push_back(&subject);
  absl::StrAppend(&remarks_, "No more breakpoints for ", subject.op,
                  ": it blocks or handles SIGTRAP.\n");
}

}  // namespace opsieve
