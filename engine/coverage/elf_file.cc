#include "engine/coverage/elf_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace opsieve {
namespace {

template <typename T>
std::span<const T> As(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

const char* StringAt(std::span<const uint8_t> table, size_t offset) {
  return offset < table.size() && table.back() == 0
             ? reinterpret_cast<const char*>(&table[offset])
             : "";
}

}  // namespace

absl::StatusOr<ElfFile> ElfFile::Open(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return UserError(std::strerror(errno));
  ElfFile file;
  const size_t size = file.size_ = lseek(descriptor, 0, SEEK_END);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) return UserError("it cannot be mapped");
  file.mapping_ = {static_cast<const uint8_t*>(start),
                   [start, size](const uint8_t*) { munmap(start, size); }};
  const auto& header = *static_cast<const Elf64_Ehdr*>(start);
  if (size < sizeof header || std::memcmp(start, ELFMAG, SELFMAG) != 0)
    return UserError("it is no ELF file");
  if (header.e_shoff % alignof(Elf64_Shdr) != 0)
    return UserError("its table of sections is damaged");
  file.sections_ = As<Elf64_Shdr>(
      file.Bytes({.sh_offset = header.e_shoff,
                  .sh_size = header.e_shnum * sizeof(Elf64_Shdr)}));
  if (header.e_shstrndx >= file.sections_.size())
    return UserError("it has no table of sections");
  file.names_ = file.Bytes(file.sections_[header.e_shstrndx]);
  return file;
}

const Elf64_Shdr* ElfFile::Section(std::string_view name) const {
  for (const Elf64_Shdr& section : sections_) {
    if (name == StringAt(names_, section.sh_name)) return &section;
  }
  return nullptr;
}

std::span<const uint8_t> ElfFile::Bytes(const Elf64_Shdr& section) const {
  if (section.sh_offset > size_ || section.sh_size > size_ - section.sh_offset)
    return {};
  return {mapping_.get() + section.sh_offset, section.sh_size};
}

std::vector<CodeFunction> ElfFile::Functions(const char* part) const {
  const Elf64_Shdr* text = Section(".text");
  if (text == nullptr || text->sh_addr + text->sh_size > UINT32_MAX) return {};
  std::vector<CodeFunction> all =
      Symbols().empty() ? FromUnwindTable() : FromSymbols(part);
  std::ranges::stable_sort(all, {}, &CodeFunction::offset);
  const uint64_t end = text->sh_addr + Bytes(*text).size();
  std::vector<CodeFunction> apart;
  for (const CodeFunction& function : all) {
    const uint64_t free = apart.empty() ? text->sh_addr : apart.back().end();
    if (function.size > 0 && function.offset >= free &&
        uint64_t{function.offset} + function.size <= end)
      apart.push_back(function);
  }
  return apart;
}

const char* ElfFile::SymbolAt(uint64_t offset) const {
  for (const Elf64_Sym& symbol : Symbols()) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
        offset - symbol.st_value < symbol.st_size)
      return StringAt(SymbolNames(), symbol.st_name);
  }
  return "";
}

std::span<const Elf64_Sym> ElfFile::Symbols() const {
  const Elf64_Shdr* table = Section(".symtab");
  return table ? As<Elf64_Sym>(Bytes(*table)) : std::span<const Elf64_Sym>();
}

std::span<const uint8_t> ElfFile::SymbolNames() const {
  const Elf64_Shdr* names = Section(".strtab");
  return names ? Bytes(*names) : std::span<const uint8_t>();
}

std::vector<CodeFunction> ElfFile::FromSymbols(const char* part) const {
  const std::span<const uint8_t> names = SymbolNames();
  std::vector<CodeFunction> functions;
  for (const Elf64_Sym& symbol : Symbols()) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    const char* name = StringAt(names, symbol.st_name);
    if (std::strstr(name, part) == nullptr) continue;
    functions.push_back({static_cast<uint32_t>(symbol.st_value),
                         static_cast<uint32_t>(symbol.st_size), name});
  }
  return functions;
}

std::vector<CodeFunction> ElfFile::FromUnwindTable() const {
  // As the Linux Standard Base lays them out, in the encoding of all linkers.
  constexpr uint8_t kHeader[] = {1, 0x1b, 0x03, 0x3b};
  constexpr size_t kHeaderBytes = 12;
  struct Row {
    int32_t function, description;
  };
  struct Description {
    uint32_t length, common;
    int32_t function;
    uint32_t size;
  };
  const Elf64_Shdr* index = Section(".eh_frame_hdr");
  const Elf64_Shdr* frames = Section(".eh_frame");
  if (index == nullptr || frames == nullptr) return {};
  const std::span<const uint8_t> rows = Bytes(*index);
  const std::span<const uint8_t> descriptions = Bytes(*frames);
  if (rows.size() < kHeaderBytes || descriptions.size() < sizeof(Description) ||
      !std::ranges::equal(rows.first(sizeof kHeader), kHeader))
    return {};
  std::vector<CodeFunction> functions;
  for (const Row& row : As<Row>(rows.subspan(kHeaderBytes))) {
    const uint64_t offset = index->sh_addr + row.function;
    const uint64_t place = index->sh_addr + row.description;
    if (place - frames->sh_addr > descriptions.size() - sizeof(Description))
      continue;
    Description found;
    std::memcpy(&found, &descriptions[place - frames->sh_addr], sizeof found);
    if (place + offsetof(Description, function) + found.function == offset)
      functions.push_back({static_cast<uint32_t>(offset), found.size});
  }
  return functions;
}

}  // namespace opsieve
