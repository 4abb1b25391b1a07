// libFuzzer's custom mutator, which edits choices and not bytes.

#ifndef OPSIEVE_ENGINE_CAMPAIGN_MUTATOR_H_
#define OPSIEVE_ENGINE_CAMPAIGN_MUTATOR_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/selection/selection.h"

namespace opsieve {

inline std::string_view AsText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

class Mutator {
 public:
  Mutator(const Unit& unit, uint64_t seed);

  // Draws a case from `base`, edited, or crossed with `donor` if there is one.
  // Returns the size of its input in `out`, which `base` may overlap.
  size_t Mutate(std::string_view base, std::string_view donor,
                std::span<uint8_t> out);

  // Likewise, for a case that was drawn elsewhere.
  size_t Encode(Sample sample, std::span<uint8_t> out);

  // The case of an input, which is mostly the one that was just made.
  std::optional<Sample> Take(std::string_view bytes);

  // Makes cases with more elements rare, unless the domain has no others.
  void ShunCasesAbove(int64_t elements) { most_elements_ = elements; }

 private:
  bool IsCostly(const Case& c, bool is_mutant);

  const Unit& unit_;
  const std::string header_;
  Random random_;
  int64_t most_elements_ = INT64_MAX;
  std::optional<Sample> sample_;
  std::string bytes_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_CAMPAIGN_MUTATOR_H_
