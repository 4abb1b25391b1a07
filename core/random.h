// Random numbers and hashes that are the same on every platform and in every
// release, because stored cases and corpora depend on them.

#ifndef OPSIEVE_CORE_RANDOM_H_
#define OPSIEVE_CORE_RANDOM_H_

#include <cstdint>
#include <iterator>
#include <string_view>

namespace opsieve {

inline constexpr uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;

// SplitMix64's output function.
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr uint64_t Mix(uint64_t a, uint64_t b) {
  return Mix(a * kGoldenGamma + b + 1);
}

// 64-bit FNV-1a.
constexpr uint64_t HashText(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) {
    hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  }
  return hash;
}

// Maps random bits to [0, 1).
constexpr double UnitInterval(uint64_t bits) {
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

// Maps random bits to [low, high].
constexpr int64_t InRange(uint64_t bits, int64_t low, int64_t high) {
  const uint64_t count =
      static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
  const uint64_t step =
      count == 0
          ? bits
          : static_cast<uint64_t>(static_cast<__uint128_t>(bits) * count >> 64);
  return static_cast<int64_t>(static_cast<uint64_t>(low) + step);
}

class Random {
 public:
  explicit Random(uint64_t seed) : state_(Mix(seed)) {}

  uint64_t Bits() { return Mix(state_ += kGoldenGamma); }
  double Unit() { return UnitInterval(Bits()); }
  bool Chance(double probability) { return Unit() < probability; }
  int64_t Between(int64_t low, int64_t high) {
    return InRange(Bits(), low, high);
  }
  template <typename Range>
  auto Pick(const Range& range) {
    return *(std::begin(range) + Between(0, std::ssize(range) - 1));
  }

 private:
  uint64_t state_;
};

}  // namespace opsieve

#endif  // OPSIEVE_CORE_RANDOM_H_
