// Names and sets for small enums. An enum takes part by having a function
// `NamesOf(Enum)` that lists its names in order.

#ifndef OPSIEVE_CORE_ENUM_H_
#define OPSIEVE_CORE_ENUM_H_

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "core/status.h"

// Declares the names of an enum's values, in order.
#define OPSIEVE_ENUM_NAMES(Enum, ...)                           \
  inline std::span<const std::string_view> NamesOf(Enum) {      \
    static constexpr std::string_view kNames[] = {__VA_ARGS__}; \
    return kNames;                                              \
  }

namespace opsieve {

template <typename Enum>
std::string_view Name(Enum value) {
  return NamesOf(value)[static_cast<int>(value)];
}

template <typename Enum>
absl::StatusOr<Enum> FromName(std::string_view name) {
  const auto names = NamesOf(Enum{});
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return UserError("\"", name, "\" is not one of ", absl::StrJoin(names, ", "));
}

template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) insert(value);
  }
  static EnumSet All() { return EnumSet((1U << NamesOf(Enum{}).size()) - 1); }

  constexpr void insert(Enum value) { bits_ |= 1U << static_cast<int>(value); }
  constexpr bool contains(Enum value) const {
    return (bits_ >> static_cast<int>(value) & 1) != 0;
  }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr uint32_t bits() const { return bits_; }

  std::vector<Enum> values() const {
    std::vector<Enum> values;
    for (int i = 0; bits_ >> i != 0; ++i) {
      if (contains(static_cast<Enum>(i)))
        values.push_back(static_cast<Enum>(i));
    }
    return values;
  }

  constexpr EnumSet operator|(EnumSet other) const {
    return EnumSet(bits_ | other.bits_);
  }
  constexpr EnumSet operator&(EnumSet other) const {
    return EnumSet(bits_ & other.bits_);
  }
  constexpr EnumSet operator-(EnumSet other) const {
    return EnumSet(bits_ & ~other.bits_);
  }
  bool operator==(const EnumSet&) const = default;

 private:
  constexpr explicit EnumSet(uint32_t bits) : bits_(bits) {}

  uint32_t bits_ = 0;
};

template <typename Enum>
std::vector<std::string_view> Names(EnumSet<Enum> set) {
  std::vector<std::string_view> names;
  for (const Enum value : set.values()) names.push_back(Name(value));
  return names;
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_ENUM_H_
