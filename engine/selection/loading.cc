#include "engine/selection/loading.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "absl/base/no_destructor.h"
#include "backends/backend.h"
#include "backends/python_host.h"
#include "backends/schema.h"
#include "core/load_error.h"
#include "engine/manifest/load.h"
#include "engine/samples/from_files.h"
#include "engine/selection/plugin_version.h"
#include "generators/operator.h"
#include "re2/re2.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

using Words = std::vector<std::string>;

void AddNew(const Words& names, Words& list) {
  for (const std::string& name : names) {
    if (!std::ranges::contains(list, name)) list.push_back(name);
  }
}

Words GeneratorNames() {
  Words names;
  for (const auto& [name, op] : AllOperators()) {
    if (!op.is_sampled()) names.push_back(name);
  }
  return names;
}

// Returns the operators that it gives the dispatcher.
absl::StatusOr<Words> Open(const std::string& path) {
  if (path.starts_with(kModulePrefix))
    return ImportModule(path.substr(kModulePrefix.size()));
  if (IsManifest(path)) {
    OPSIEVE_RETURN_IF_ERROR(LoadManifest(path));
    return Words();
  }
  OPSIEVE_RETURN_IF_ERROR(CheckBuiltForThisVersion(path));
  return LoadLibrary(path);
}

absl::Status CheckNamesDiffer(Words backends) {
  std::ranges::sort(backends);
  const auto twice = std::ranges::adjacent_find(backends);
  if (twice == backends.end()) return absl::OkStatus();
  return UserError("there is a back end ", *twice, " already");
}

absl::StatusOr<Loaded> LoadFile(const std::string& path) {
  const Words generators = GeneratorNames();
  const Words backends = BackendNames();
  const size_t subjects = UserSubjects().size();
  OPSIEVE_RETURN_IF_ERROR(TakeLoadError());
  Loaded loaded;
  OPSIEVE_ASSIGN_OR_RETURN(loaded.ops, Open(path));
  std::ranges::set_difference(GeneratorNames(), generators,
                              std::back_inserter(loaded.generators));
  loaded.backends = BackendNames();
  absl::Status status = TakeLoadError();
  status.Update(CheckNamesDiffer(loaded.backends));
  std::erase_if(loaded.backends, [&](const std::string& name) {
    return std::ranges::contains(backends, name);
  });
  for (auto subject = std::next(UserSubjects().begin(), subjects);
       subject != UserSubjects().end(); ++subject) {
    status.Update(subject->status);
    std::erase(loaded.ops, subject->reference_op);
    AddNew({subject->spec.name}, loaded.ops);
  }
  if (!status.ok()) return UserError(path, ": ", status.message());
  return loaded;
}

// By path.
std::map<std::string, absl::StatusOr<Loaded>>& LoadedFiles() {
  static absl::NoDestructor<std::map<std::string, absl::StatusOr<Loaded>>> done;
  return *done;
}

absl::StatusOr<Loaded> LoadSamples(Words paths) {
  // A sample may be a large call.
  constexpr absl::Duration kPatience = absl::Seconds(5);
  Loaded loaded;
  for (const std::string& path : paths) {
    if (!samples::IsLearntFolder(path)) continue;
    OPSIEVE_ASSIGN_OR_RETURN(const Words ops, samples::DefineSaved(path));
    AddNew(ops, loaded.ops);
  }
  std::erase_if(paths, samples::IsLearntFolder);
  OPSIEVE_ASSIGN_OR_RETURN(samples::Harvest harvest,
                           samples::LearnFromFiles(paths, kPatience));
  AddNew(harvest.written, loaded.ops);
  loaded.skipped = std::move(harvest.skipped);
  for (auto& [op, learnt] : harvest.learnt) {
    for (const int output : learnt.nature.unspecified) {
      loaded.skipped.push_back(absl::StrCat(
          op, ": the values of result ", output,
          ", which its samples leave unwritten or draw with no seed"));
    }
    OPSIEVE_RETURN_IF_ERROR(samples::Define(op, std::move(learnt)));
    AddNew({op}, loaded.ops);
  }
  if (loaded.ops.empty() && !loaded.skipped.empty())
    return UserError(loaded.skipped.front());
  return loaded;
}

}  // namespace

absl::StatusOr<Loaded> Load(const Selection& selection) {
  Words paths = selection.libraries;
  auto& done = LoadedFiles();
  // A manifest may name a library's operator as its reference.
  std::ranges::stable_partition(
      paths, [](const std::string& path) { return !IsManifest(path); });
  Loaded all;
  for (const std::string& path : paths) {
    std::error_code error;
    const std::string key = std::filesystem::weakly_canonical(path, error);
    if (error) return UserError("cannot load ", path, ": ", error.message());
    if (!done.contains(key)) done.emplace(key, LoadFile(path));
    OPSIEVE_ASSIGN_OR_RETURN(const Loaded loaded, done.at(key));
    AddNew(loaded.ops, all.ops);
    AddNew(loaded.backends, all.backends);
    AddNew(loaded.generators, all.generators);
  }
  for (const std::string& op : all.ops) {
    if (const UserSubject* subject = FindUserSubject(op))
      OPSIEVE_RETURN_IF_ERROR(CheckUsable(*subject));
  }
  if (selection.samples.empty()) return all;
  const std::string key = absl::StrJoin(selection.samples, "\n");
  if (!done.contains(key)) done.emplace(key, LoadSamples(selection.samples));
  OPSIEVE_ASSIGN_OR_RETURN(const Loaded sampled, done.at(key));
  AddNew(sampled.ops, all.ops);
  all.skipped = sampled.skipped;
  return all;
}

bool MayBeSampled(std::string_view op) {
  // Backward kernels and unsafe ones trust their callers. Autograd reaches the
  // former.
  static constexpr LazyRE2 kUnfit = {
      "backward|::_unsafe_|file|::(save|load|_?print|set_|record_stream)"};
  if (op.starts_with("aten::")) return !RE2::PartialMatch(op, *kUnfit);
  return std::ranges::any_of(LoadedFiles(), [&](const auto& item) {
    return item.second.ok() && std::ranges::contains(item.second->ops, op);
  });
}

}  // namespace opsieve
