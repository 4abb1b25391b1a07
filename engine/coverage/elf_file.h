// The file of a library: its sections, and where its functions are.

#ifndef OPSIEVE_ENGINE_COVERAGE_ELF_FILE_H_
#define OPSIEVE_ENGINE_COVERAGE_ELF_FILE_H_

#include <elf.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/status.h"

namespace opsieve {

// Offsets count from the address at which the library is loaded.
struct CodeFunction {
  uint32_t end() const { return offset + size; }

  uint32_t offset = 0;
  uint32_t size = 0;
  const char* symbol = "";  // Mangled. Empty in a stripped library.
};

class ElfFile {
 public:
  static absl::StatusOr<ElfFile> Open(const std::string& path);

  // Null if there is none.
  const Elf64_Shdr* Section(std::string_view name) const;
  // Empty if the section is not within the file.
  std::span<const uint8_t> Bytes(const Elf64_Shdr& section) const;

  // Those of .text whose symbol contains `part`, in order and apart. In a
  // stripped library, all that the unwinder knows.
  std::vector<CodeFunction> Functions(const char* part) const;

  // The symbol of the function that holds this offset, or "".
  const char* SymbolAt(uint64_t offset) const;

 private:
  ElfFile() = default;

  std::span<const Elf64_Sym> Symbols() const;
  std::span<const uint8_t> SymbolNames() const;
  std::vector<CodeFunction> FromSymbols(const char* part) const;
  std::vector<CodeFunction> FromUnwindTable() const;

  std::shared_ptr<const uint8_t> mapping_;
  size_t size_ = 0;
  std::span<const Elf64_Shdr> sections_;
  std::span<const uint8_t> names_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_ELF_FILE_H_
