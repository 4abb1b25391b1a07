// Reading and writing whole files.

#ifndef OPSIEVE_ENGINE_FOLDER_FILES_H_
#define OPSIEVE_ENGINE_FOLDER_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "core/status.h"

namespace opsieve {

using Path = std::filesystem::path;

inline constexpr uintmax_t kMaxFileBytes = uintmax_t{64} << 20;
// Where an output folder keeps what is not finished.
inline constexpr std::string_view kScratchFolder = ".scratch";

// Errors name the path.
absl::StatusOr<std::string> ReadFile(const Path& path);
absl::StatusOr<Json> ReadJsonFile(const Path& path);
// Calls `read` on the file's root, as `ReadJson` does.
absl::Status ReadJsonFile(const Path& path,
                          absl::FunctionRef<void(const JsonNode&)> read);
// Makes the folder if need be. Readers see the old contents or the new.
absl::Status WriteFile(const Path& path, std::string_view contents);
absl::Status MakeFolder(const Path& path);
// A file or a whole folder, as far as it can.
void Remove(const Path& path);
bool Exists(const Path& path);
// Whether both lead to one file or folder that exists.
bool IsSameFile(const Path& a, const Path& b);

// What lies in the folder itself, in order. Nothing if it cannot be read.
std::vector<Path> EntriesOf(const Path& folder);
// A file itself, or the wanted files in and below a folder, in order.
absl::StatusOr<std::vector<Path>> FilesAt(const Path& path,
                                          bool (*wanted)(const Path& name));

// The bundled corpus/ folder.
Path CorpusFolder();

// A file name for an operator or a back end: "aten.add.Tensor".
std::string FileNameOf(std::string_view name);

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_FILES_H_
