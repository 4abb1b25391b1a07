#include "engine/selection/plugin_version.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "opsieve/version.h"

namespace opsieve {
namespace {

// Zeros for what lies past the end of the file.
std::string BytesAt(std::ifstream& file, uint64_t offset, uint64_t count) {
  constexpr uint64_t kMostBytes = 1 << 20;
  std::string bytes(std::min(count, kMostBytes), '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(offset))
      .read(bytes.data(), std::ssize(bytes));
  return bytes;
}

template <typename Record>
Record RecordAt(std::ifstream& file, uint64_t offset) {
  Record record;
  std::memcpy(&record, BytesAt(file, offset, sizeof record).data(),
              sizeof record);
  return record;
}

// Empty if there is none.
std::string Section(const std::string& path, const std::string& name) {
  std::ifstream file(path, std::ios::binary);
  const auto header = RecordAt<Elf64_Ehdr>(file, 0);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return "";
  const auto section = [&](uint64_t i) {
    return RecordAt<Elf64_Shdr>(file, header.e_shoff + i * sizeof(Elf64_Shdr));
  };
  const uint64_t names = section(header.e_shstrndx).sh_offset;
  for (uint64_t i = 0; i < header.e_shnum; ++i) {
    const Elf64_Shdr one = section(i);
    if (BytesAt(file, names + one.sh_name, name.size() + 1) == name + '\0')
      return BytesAt(file, one.sh_offset, one.sh_size);
  }
  return "";
}

}  // namespace

absl::Status CheckBuiltForThisVersion(const std::string& library) {
  // Each of its source files leaves one mark.
  const std::string marks = Section(library, ".opsieve_version");
  for (const std::string_view version :
       absl::StrSplit(marks, '\0', absl::SkipEmpty())) {
    if (version == OPSIEVE_VERSION_STRING) continue;
    return UserError(library, " was built against opsieve ",
                     absl::CHexEscape(version.substr(0, 40)),
                     ", and this is " OPSIEVE_VERSION_STRING
                     "; build it again");
  }
  return absl::OkStatus();
}

}  // namespace opsieve
