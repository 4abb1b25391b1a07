#include "engine/folder/files.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "re2/re2.h"

namespace opsieve {

absl::StatusOr<std::string> ReadFile(const Path& path) {
  std::error_code error;
  const uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error)
    return UserError("cannot read ", path.string(), ": ", error.message());
  if (bytes > kMaxFileBytes) {
    return UserError(path.string(), " is past the limit of ",
                     kMaxFileBytes >> 20, " MiB");
  }
  std::string contents(bytes, '\0');
  if (std::ifstream(path, std::ios::binary)
          .read(contents.data(), std::ssize(contents)))
    return contents;
  return UserError("cannot read ", path.string(), ": ", std::strerror(errno));
}

absl::StatusOr<Json> ReadJsonFile(const Path& path) {
  OPSIEVE_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  absl::StatusOr<Json> json = ParseJson(text);
  if (json.ok()) return json;
  return UserError(path.string(), ": ", json.status().message());
}

absl::Status ReadJsonFile(const Path& path,
                          absl::FunctionRef<void(const JsonNode&)> read) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ReadJsonFile(path));
  absl::Status status = ReadJson(json, read);
  if (status.ok()) return status;
  return UserError(path.string(), ": ", status.message());
}

absl::Status WriteFile(const Path& path, std::string_view contents) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (!error) {
    const Path partial =
        path.parent_path() /
        absl::StrCat(".", path.filename().string(), ".", getpid());
    std::ofstream file(partial, std::ios::binary);
    file << contents;
    file.close();
    if (file) {
      std::filesystem::rename(partial, path, error);
    } else {
      error.assign(errno, std::generic_category());
    }
    if (error) unlink(partial.c_str());
  }
  return error
             ? UserError("cannot write ", path.string(), ": ", error.message())
             : absl::OkStatus();
}

absl::Status MakeFolder(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (!error) return absl::OkStatus();
  return UserError("cannot write to ", path.string(), ": ", error.message());
}

void Remove(const Path& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

bool Exists(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool IsSameFile(const Path& a, const Path& b) {
  std::error_code ignored;
  return std::filesystem::equivalent(a, b, ignored);
}

std::vector<Path> EntriesOf(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    entries.push_back(entry->path());
  std::ranges::sort(entries);
  return entries;
}

absl::StatusOr<std::vector<Path>> FilesAt(const Path& path,
                                          bool (*wanted)(const Path& name)) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<Path> files;
  for (fs::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error)) {
    const Path name = entry->path().filename();
    if (name == kScratchFolder) entry.disable_recursion_pending();
    if (std::error_code ignored;
        entry->is_regular_file(ignored) && wanted(name))
      files.push_back(entry->path());
  }
  if (error)
    return UserError("cannot read ", path.string(), ": ", error.message());
  std::ranges::sort(files);
  return files;
}

Path CorpusFolder() {
  Dl_info binary;
  dladdr(reinterpret_cast<void*>(&CorpusFolder), &binary);
  return std::filesystem::weakly_canonical(binary.dli_fname)
             .parent_path()
             .parent_path() /
         "share/opsieve/corpus";
}

std::string FileNameOf(std::string_view name) {
  std::string file(name);
  // By bytes, since a name need not be UTF-8.
  static constexpr LazyRE2 kOthers = {R"([^\w-]+)", RE2::Latin1};
  RE2::GlobalReplace(&file, *kOthers, ".");
  return file;
}

}  // namespace opsieve
