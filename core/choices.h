// The source of every decision that a generator makes. Generators draw bounded,
// labelled choices, which are recorded. Replaying an edited record gives a case
// that is still valid, so the fuzzer and the shrinker need no knowledge of it.

#ifndef OPSIEVE_CORE_CHOICES_H_
#define OPSIEVE_CORE_CHOICES_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/enum.h"
#include "core/random.h"

namespace opsieve {

struct Bounds {
  int64_t low = 0;
  int64_t high = 0;
  // Shrinking heads here. Clamped to the bounds.
  int64_t simplest = 0;
};

struct Choice {
  // A hash of the label and the enclosing spans' labels. Replay goes by key,
  // not position, so a change to one choice leaves the meaning of the others.
  uint32_t key = 0;
  int64_t value = 0;
  Bounds bounds;  // Recorded, but not needed for replay.
};

// The choices that one part of a case was made from.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

struct Tape {
  std::vector<Choice> choices;
  std::vector<Span> spans;
};

class Choices {
 public:
  // Each draw takes the first unused choice in `given` with its key, or the
  // simplest legal value if that does not fit. Where there is none, it samples
  // from `seed`, and with no seed takes the simplest too.
  explicit Choices(std::span<const Choice> given,
                   std::optional<uint64_t> seed = std::nullopt);

  // `sample(Random&)` holds the bias. Its result is clamped to the bounds.
  template <typename Sampler>
  int64_t Draw(std::string_view label, Bounds bounds, const Sampler& sample) {
    bounds.high = std::max(bounds.low, bounds.high);
    bounds.simplest = std::clamp(bounds.simplest, bounds.low, bounds.high);
    const uint32_t key = Key(label);
    int64_t value = bounds.simplest;
    if (const Choice* given = Take(key)) {
      if (bounds.low <= given->value && given->value <= bounds.high) {
        value = given->value;
      }
    } else if (random_) {
      value = std::clamp<int64_t>(sample(*random_), bounds.low, bounds.high);
    }
    tape_.choices.push_back({key, value, bounds});
    return value;
  }

  // Uniform, but for some extra weight on the bounds.
  int64_t Int(std::string_view label, Bounds bounds);
  bool Flip(std::string_view label, double probability);
  // A flip that half of all cases have switched off (swarm testing).
  bool Feature(std::string_view label, double probability);

  // One of `allowed`, which must not be empty. `weights` go by the enum's
  // values, and each case switches some of them off.
  template <typename Enum>
  Enum Pick(std::string_view label, EnumSet<Enum> allowed,
            std::span<const int> weights = {}) {
    return static_cast<Enum>(PickBit(label, allowed.bits(), weights));
  }

  // A random number for this case and label that is not recorded, so only
  // samplers may use it.
  uint64_t Mood(std::string_view label) const {
    return Mix(mood_, HashText(label));
  }

  // Groups the choices drawn while it lives.
  class Scope {
   public:
    Scope(Choices& choices, std::string_view label);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Choices& choices_;
    uint32_t outer_key_;
    size_t begin_;
  };

  const Tape& tape() const& { return tape_; }
  Tape tape() && { return std::move(tape_); }

 private:
  uint32_t Key(std::string_view label) const {
    return static_cast<uint32_t>(Mix(scope_key_, HashText(label)));
  }
  const Choice* Take(uint32_t key);
  int PickBit(std::string_view label, uint32_t allowed,
              std::span<const int> weights);

  std::span<const Choice> given_;
  std::vector<bool> used_;
  size_t first_unused_ = 0;
  std::optional<Random> random_;
  uint64_t mood_ = 0;
  uint32_t scope_key_ = 0;
  Tape tape_;
};

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CHOICES_H_
