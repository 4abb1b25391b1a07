#include "core/choices.h"

#include <bit>

namespace opsieve {

Choices::Choices(std::span<const Choice> given, std::optional<uint64_t> seed)
    : given_(given), used_(given.size()) {
  tape_.choices.reserve(64);
  tape_.spans.reserve(16);
  if (seed) mood_ = random_.emplace(*seed).Bits();
}

const Choice* Choices::Take(uint32_t key) {
  for (size_t i = first_unused_; i < given_.size(); ++i) {
    if (given_[i].key != key || used_[i]) continue;
    used_[i] = true;
    while (first_unused_ < given_.size() && used_[first_unused_])
      ++first_unused_;
    return &given_[i];
  }
  return nullptr;
}

int64_t Choices::Int(std::string_view label, Bounds bounds) {
  return Draw(label, bounds, [&](Random& random) {
    if (random.Chance(0.1))
      return random.Chance(0.5) ? bounds.low : bounds.high;
    return random.Between(bounds.low, std::max(bounds.low, bounds.high));
  });
}

bool Choices::Flip(std::string_view label, double probability) {
  return Draw(label, {0, 1},
              [&](Random& random) { return random.Chance(probability); }) != 0;
}

bool Choices::Feature(std::string_view label, double probability) {
  return Flip(label, Mood(label) % 2 == 0 ? 0 : 2 * probability);
}

int Choices::PickBit(std::string_view label, uint32_t allowed,
                     std::span<const int> weights) {
  const int first = std::countr_zero(allowed);
  const int last = 31 - std::countl_zero(allowed);
  const int64_t drawn = Draw(label, {first, last}, [&](Random& random) {
    const uint64_t mood = Mood(label);
    // Three options in four stay on.
    uint32_t on = allowed & (mood | mood >> 32);
    if (on == 0) on = allowed;
    const auto weight = [&](int bit) {
      return (on >> bit & 1) == 0 ? 0 : weights.empty() ? 1 : weights[bit];
    };
    int total = 0;
    for (int bit = first; bit <= last; ++bit) total += weight(bit);
    int64_t left = random.Between(1, std::max(total, 1));
    for (int bit = first; bit <= last; ++bit) {
      left -= weight(bit);
      if (left <= 0) return bit;
    }
    return first;
  });
  if ((allowed >> drawn & 1) == 0) tape_.choices.back().value = first;
  return static_cast<int>(tape_.choices.back().value);
}

Choices::Scope::Scope(Choices& choices, std::string_view label)
    : choices_(choices),
      outer_key_(choices.scope_key_),
      begin_(choices.tape_.choices.size()) {
  choices_.scope_key_ = choices_.Key(label);
}

Choices::Scope::~Scope() {
  choices_.scope_key_ = outer_key_;
  Tape& tape = choices_.tape_;
  if (tape.choices.size() > begin_)
    tape.spans.push_back({begin_, tape.choices.size()});
}

}  // namespace opsieve
