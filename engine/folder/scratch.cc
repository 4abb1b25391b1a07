#include "engine/folder/scratch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include "absl/strings/str_format.h"

namespace opsieve {
namespace {

constexpr std::string_view kLock = ".lock";

// Keeps a sweep from taking a folder that is not yet locked for a deserted one.
absl::StatusOr<FileLock> LockAll(const Path& out) {
  OPSIEVE_RETURN_IF_ERROR(MakeFolder(out / kScratchFolder));
  return FileLock::Take(out / kScratchFolder / kLock);
}

}  // namespace

absl::StatusOr<FileLock> FileLock::Take(const Path& file) {
  FileLock lock(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.file_ < 0)
    return UserError("cannot write ", file.string(), ": ",
                     std::strerror(errno));
  // A file system without locks still serves one run at a time.
  while (flock(lock.file_, LOCK_EX) != 0 && errno == EINTR) {
  }
  return lock;
}

bool FileLock::IsHeld(const Path& file) {
  const FileLock probe(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return probe.file_ < 0 ? errno != ENOENT
                         : flock(probe.file_, LOCK_SH | LOCK_NB) != 0;
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}

absl::StatusOr<Scratch> Scratch::Create(const Path& out) {
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock all, LockAll(out));
  std::random_device random;
  Path path =
      out / kScratchFolder / absl::StrFormat("%08x%08x", random(), random());
  OPSIEVE_RETURN_IF_ERROR(MakeFolder(path));
  OPSIEVE_ASSIGN_OR_RETURN(FileLock own, FileLock::Take(path / kLock));
  return Scratch(std::move(path), std::move(own));
}

bool Scratch::IsInUse(const Path& out, const std::string& name) {
  return FileLock::IsHeld(out / kScratchFolder / name / kLock);
}

absl::Status Scratch::Sweep(
    const Path& out, absl::FunctionRef<absl::Status(const Path&)> rescue) {
  OPSIEVE_ASSIGN_OR_RETURN(const FileLock all, LockAll(out));
  for (const Path& folder : EntriesOf(out / kScratchFolder)) {
    if (folder.filename() == kLock) continue;
    // Asked first, since the owner may add to it until then.
    const bool in_use = IsInUse(out, folder.filename());
    OPSIEVE_RETURN_IF_ERROR(rescue(folder));
    if (!in_use) Remove(folder);
  }
  return absl::OkStatus();
}

}  // namespace opsieve
