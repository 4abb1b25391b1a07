// The inputs that a kernel is meant to take. Generators draw inside it.

#ifndef OPSIEVE_CORE_DOMAIN_H_
#define OPSIEVE_CORE_DOMAIN_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/status.h"

namespace opsieve {

struct Interval {
  bool contains(int64_t value) const { return low <= value && value <= high; }
  Interval operator&(const Interval& other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }

  int64_t low = 0;
  int64_t high = INT64_MAX;
};

// Limits on a tensor, or on a named size. An empty set declares nothing.
struct Limits {
  bool Admit(const Tensor& tensor) const;

  DTypes dtypes;
  Layouts layouts;
  EnumSet<Storage> storages;
  EnumSet<Packing> packings;
  Interval rank;
  Interval size;
  int64_t multiple = 1;       // Of every size.
  int64_t last_multiple = 1;  // Of the last size of a shape.
  bool required = false;      // An optional argument is never None.
  bool single = false;        // A list of dims has just one.
};

// What a set of limits allows.
template <typename Enum>
EnumSet<Enum> OrAll(EnumSet<Enum> set) {
  return set.empty() ? EnumSet<Enum>::All() : set;
}

struct Domain {
  // Applies comma-separated clauses (see docs/reference/command-line.md):
  // "rank=2, dim=-1, other.dtype=float16, size[-1]%8=0".
  absl::Status Narrow(std::string_view clauses);
  // `name` is a layout, a storage or a packing.
  absl::Status AllowLayout(std::string_view name);

  // Those for all tensors, narrowed by those for this name.
  const Limits& For(std::string_view name) const;
  const Value* Pin(std::string_view name) const;

  // How many arguments lie outside. A generated case may have some, such as a
  // bias of a lower rank than the one that was asked for.
  int Violations(const Case& c) const;

  Limits all;
  std::map<std::string, Limits, std::less<>> named;
  std::vector<Argument> pins;
  bool broadcast = true;
  // The back end keeps tensors in a storage and a packing, and not by strides.
  bool placed = false;
};

}  // namespace opsieve

#endif  // OPSIEVE_CORE_DOMAIN_H_
