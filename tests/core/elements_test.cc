// Conversions and walks, against slower ways to get the same.

#include "core/elements.h"

#include <vector>

#include "core/random.h"
#include "core/tensor.h"
#include "tests/support/property.h"

namespace opsieve::test {
namespace {

using elements::Float16;

TEST(Float16, ReadsEveryValueAsTheCompilerDoes) {
  for (int bits = 0; bits <= UINT16_MAX; ++bits) {
    const Float16 half = {static_cast<uint16_t>(bits)};
    const auto want = static_cast<float>(std::bit_cast<_Float16>(half));
    ASSERT_EQ(std::isnan(half.value()), std::isnan(want)) << bits;
    if (std::isnan(want)) continue;
    ASSERT_EQ(std::bit_cast<uint32_t>(half.value()),
              std::bit_cast<uint32_t>(want));
  }
}

TEST(Float16, RoundsAsTheCompilerDoesOnAndBesideEveryTie) {
  // A float has 13 more bits, and a subnormal half drops more than those.
  for (uint64_t tie = 0; tie <= UINT32_MAX; tie += 1 << 12) {
    for (const int beside : {-1, 0, 1}) {
      const auto value =
          std::bit_cast<float>(static_cast<uint32_t>(tie + beside));
      if (std::isnan(value)) {
        ASSERT_TRUE(std::isnan(Float16::Nearest(value).value()));
      } else {
        ASSERT_EQ(Float16::Nearest(value).bits,
                  std::bit_cast<uint16_t>(static_cast<_Float16>(value)));
      }
    }
  }
}

TEST(Rows, VisitEachElementInRowMajorOrder) {
  ExpectForAll(
      [](uint64_t seed) {
        Random random(seed);
        Dims sizes(random.Between(0, 8));
        for (int64_t& size : sizes) size = random.Between(0, 11) % 4;
        // Mostly steps that let dims be joined.
        Dims a = ContiguousStrides(sizes);
        Dims b = a;
        for (Dims* steps : {&a, &b}) {
          for (int64_t& step : *steps) {
            if (random.Chance(0.2)) step = random.Between(0, 9);
          }
        }
        std::vector<std::pair<int64_t, int64_t>> want(Product(sizes));
        for (int64_t i = 0; i < std::ssize(want); ++i)
          want[i] = {Dot(Unravel(i, sizes), a), 5 + Dot(Unravel(i, sizes), b)};
        decltype(want) got;
        ForEachElement(
            sizes, a, b,
            [&](uint64_t i, uint64_t j) { got.emplace_back(i, j); }, 0, 5);
        RC_ASSERT(got == want);
      },
      3000);
}

}  // namespace
}  // namespace opsieve::test
