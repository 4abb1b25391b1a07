// Locks and unfinished files in an output folder, which other runs may share
// and which any run may leave by being killed.

#ifndef OPSIEVE_ENGINE_FOLDER_SCRATCH_H_
#define OPSIEVE_ENGINE_FOLDER_SCRATCH_H_

#include <utility>

#include "absl/functional/function_ref.h"
#include "engine/folder/files.h"

namespace opsieve {

// Held until this object or its process ends. Forks hold it too.
class FileLock {
 public:
  // Makes the file if need be, and waits for any other holder.
  static absl::StatusOr<FileLock> Take(const Path& file);
  static bool IsHeld(const Path& file);

  FileLock(FileLock&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock();

 private:
  explicit FileLock(int file) : file_(file) {}

  int file_;
};

// A folder of one's own within `out`, from which a rename puts a file in place.
class Scratch {
 public:
  static absl::StatusOr<Scratch> Create(const Path& out);
  // Whether the owner of the one with this name is still there.
  static bool IsInUse(const Path& out, const std::string& name);
  // Shows each to `rescue`, and then removes those whose owners have gone.
  static absl::Status Sweep(
      const Path& out, absl::FunctionRef<absl::Status(const Path&)> rescue);

  const Path& path() const { return path_; }

 private:
  Scratch(Path path, FileLock lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  Path path_;
  FileLock lock_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_FOLDER_SCRATCH_H_
