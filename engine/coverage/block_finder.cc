#include "engine/coverage/block_finder.h"

#include <capstone/capstone.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "absl/log/absl_check.h"

namespace opsieve {
namespace {

constexpr uint8_t kInstruction = 1;
constexpr uint8_t kBlock = 2;

// Far from 0, so that no target of a jump is negative.
constexpr uint64_t kOrigin = uint64_t{1} << 32;

// Capstone lacks many AVX-512 instructions. None of the VEX and EVEX encodings
// jumps, and their length follows from a few bytes. 0 for any other.
size_t VectorInstructionLength(std::span<const uint8_t> code) {
  const size_t prefix = code[0] == 0x62   ? 4
                        : code[0] == 0xc4 ? 3
                        : code[0] == 0xc5 ? 2
                                          : 0;
  if (prefix == 0 || code.size() <= prefix) return 0;
  const int map = prefix == 2 ? 1 : code[1] & (prefix == 4 ? 0x07 : 0x1f);
  const uint8_t opcode = code[prefix];
  if (map == 1 && opcode == 0x77) return prefix + 1;  // vzeroupper
  if (map == 0 || map == 4 || map > 6 || code.size() < prefix + 2) return 0;
  const int mode = code[prefix + 1] >> 6;
  int base = code[prefix + 1] & 7;
  size_t length = prefix + 2;
  if (mode != 3 && base == 4) {
    if (code.size() <= length) return 0;
    base = code[length++] & 7;
  }
  length += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  const bool has_immediate =
      map == 3 ||
      (map == 1 && ((opcode >= 0x70 && opcode <= 0x73) || opcode == 0xc2 ||
                    (opcode >= 0xc4 && opcode <= 0xc6)));
  length += has_immediate ? 1 : 0;
  return length <= code.size() ? length : 0;
}

struct Step {
  size_t length = 0;  // 0 if it is no instruction.
  bool ends_block = false;
  bool falls_through = true;
  bool is_padding = false;
  std::optional<int64_t> target;
};

Step Decode(csh capstone, cs_insn* instruction, std::span<const uint8_t> code,
            size_t at) {
  if (const size_t length = VectorInstructionLength(code.subspan(at)))
    return {length};
  const uint8_t* bytes = &code[at];
  size_t left = code.size() - at;
  uint64_t address = kOrigin + at;
  if (!cs_disasm_iter(capstone, &bytes, &left, &address, instruction))
    return {};
  std::string_view name = instruction->mnemonic;
  name.remove_prefix(name.rfind(' ') + 1);  // As in "notrack jmp".
  const bool jumps = name.starts_with('j') || name.starts_with("loop");
  const bool leaves = name == "jmp" || name == "ret" || name == "ud2";
  Step step = {instruction->size, jumps || leaves, !leaves,
               name == "nop" || name == "int3"};
  if (jumps && std::string_view(instruction->op_str).starts_with("0x")) {
    step.target = static_cast<int64_t>(
        std::strtoull(instruction->op_str, nullptr, 16) - kOrigin);
  }
  return step;
}

}  // namespace

BlockFinder::BlockFinder(size_t longest_function) : marks_(longest_function) {
  exits_.reserve(longest_function / 2);
  ABSL_CHECK(cs_open(CS_ARCH_X86, CS_MODE_64, &capstone_) == CS_ERR_OK);
  instruction_ = cs_malloc(capstone_);
  // Capstone builds a table for its first instruction.
  constexpr uint8_t kReturn[] = {0xc3};
  Decode(capstone_, instruction_, kReturn, 0);
}

BlockFinder::~BlockFinder() {
  cs_free(instruction_, 1);
  cs_close(&capstone_);
}

bool BlockFinder::Find(std::span<const uint8_t> code,
                       absl::FunctionRef<void(int64_t)> on_block) {
  if (!Mark(code)) return false;
  const std::span<const uint8_t> marks = std::span(marks_).first(code.size());
  if (std::ranges::contains(marks, kBlock)) return false;
  for (int64_t at = 0; at < std::ssize(marks); ++at) {
    if ((marks[at] & kBlock) != 0) on_block(at);
  }
  for (const int64_t target : exits_) on_block(target);
  return true;
}

bool BlockFinder::Mark(std::span<const uint8_t> code) {
  std::fill_n(marks_.begin(), code.size(), 0);
  exits_.clear();
  Step last = {.ends_block = true};
  for (size_t at = 0; at < code.size();) {
    const Step step = Decode(capstone_, instruction_, code, at);
    if (step.length == 0) return false;
    marks_[at] |= kInstruction;
    // What follows a `jmp` may be a case of a switch, once the padding is over.
    if (last.falls_through || !step.is_padding) {
      if (last.ends_block) marks_[at] |= kBlock;
      last = step;
    }
    if (step.target && *step.target >= 0 && *step.target < std::ssize(code)) {
      marks_[*step.target] |= kBlock;
    } else if (step.target) {
      exits_.push_back(*step.target);
    }
    at += step.length;
  }
  return true;
}

}  // namespace opsieve
