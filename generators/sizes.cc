#include "generators/sizes.h"

#include <algorithm>
#include <span>

namespace opsieve {

struct SizeSampler::Scale {
  double share;  // Of all cases.
  std::span<const int64_t> sizes;
  double chance;   // That a dimension takes one of `sizes`, and not a tiny one.
  int64_t volume;  // The product of sizes that it aims to stay under.
};

namespace {

// No edit of the choices can make a case larger than about this.
constexpr int64_t kMaxVolume = int64_t{1} << 20;

constexpr int64_t kTiny[] = {1, 1, 2, 2, 2, 3, 3, 3, 4, 5};
constexpr int64_t kSmall[] = {4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17};
constexpr int64_t kMedium[] = {7,  8,  9,  15,  16,  17,  19,  20, 24,
                               29, 31, 32, 33,  37,  41,  48,  63, 64,
                               65, 89, 96, 113, 127, 128, 129, 257};
// Past workgroups, the threading grain and 16-bit counts.
constexpr int64_t kLong[] = {255,   256,   511,   513,   1023, 1024,
                             1025,  2047,  2049,  4096,  4099, 8193,
                             16385, 32771, 65535, 65537, 70001};

}  // namespace

SizeSampler::SizeSampler(uint64_t mood) : allows_empty_(mood % 4 == 0) {
  static constexpr Scale kScales[] = {{0.500, kTiny, 0, 64},
                                      {0.310, kSmall, 0.5, 300},
                                      {0.165, kMedium, 0.5, 1500},
                                      {0.018, kMedium, 0.8, 40'000},
                                      {0.007, kLong, 0.6, kMaxSize}};
  double left = UnitInterval(mood);
  scale_ = kScales;
  while (scale_ + 1 != std::end(kScales) && (left -= scale_->share) >= 0)
    ++scale_;
}

int64_t SizeSampler::Sample(Random& random, int64_t min,
                            int64_t multiple) const {
  if (min == 0 && allows_empty_ && random.Chance(0.12)) return 0;
  const int64_t room = scale_->volume / volume_;
  int64_t size = random.Pick(kTiny);
  if (random.Chance(scale_->chance)) {
    int64_t larger = random.Pick(scale_->sizes);
    if (random.Chance(0.15)) larger = random.Between(larger / 2, larger);
    if (larger <= room) size = std::max(size, larger / multiple);
  }
  if (size > room) size = random.Between(1, 2);
  return std::max<int64_t>(min, 1) - 1 + size;
}

int64_t SizeSampler::Room(int64_t multiple) const {
  return std::max<int64_t>(kMaxVolume / volume_ / multiple, 2);
}

void SizeSampler::Spend(int64_t size) {
  volume_ = std::min(kMaxVolume, volume_ * std::max<int64_t>(size, 1));
}

int64_t SampleRank(Random& random, Interval ranks) {
  constexpr int64_t kRanks[] = {0, 1, 1, 1, 1, 2, 2, 2, 2,
                                2, 3, 3, 3, 3, 4, 4, 4, 5};
  const int64_t rank = random.Pick(kRanks);
  return ranks.contains(rank) && random.Chance(0.95)
             ? rank
             : random.Between(ranks.low, ranks.high);
}

}  // namespace opsieve
