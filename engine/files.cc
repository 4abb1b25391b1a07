#include "engine/files.h"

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

absl::StatusOr<std::vector<Path>> FilesAt(const Path& path,
                                          bool (*wanted)(const Path& name)) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error)) return std::vector{path};
  std::vector<Path> files;
  for (fs::recursive_directory_iterator entry(path, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->is_regular_file() && wanted(entry->path().filename()))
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
  RE2::GlobalReplace(&file, R"([^\w-]+)", ".");
  return file;
}

}  // namespace opsieve
