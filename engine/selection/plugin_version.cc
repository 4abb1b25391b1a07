#include "engine/selection/plugin_version.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "engine/coverage/elf_file.h"
#include "opsieve/version.h"

namespace opsieve {

absl::Status CheckBuiltForThisVersion(const std::string& library) {
  const absl::StatusOr<ElfFile> file = ElfFile::Open(library);
  const Elf64_Shdr* section =
      file.ok() ? file->Section(".opsieve_version") : nullptr;
  if (section == nullptr) return absl::OkStatus();
  // Each of its source files leaves one mark.
  const std::span<const uint8_t> bytes = file->Bytes(*section);
  const std::string marks(bytes.begin(), bytes.end());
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
