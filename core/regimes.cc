#include "core/regimes.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/elements.h"
#include "core/random.h"
#include "core/vectorized.h"

namespace opsieve {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// x % kDivisor, by way of 32 bits, since no vector divides 64.
template <uint32_t kDivisor>
uint32_t Modulo(uint64_t x) {
  constexpr uint32_t kCarry = (uint64_t{1} << 32) % kDivisor;
  return (static_cast<uint32_t>(x >> 32) % kDivisor * kCarry +
          static_cast<uint32_t>(x) % kDivisor) %
         kDivisor;
}

// `InRange` for up to 2^31 values, without the 128 bits that no vector has.
int64_t InShortRange(uint64_t bits, int64_t low, int64_t high) {
  const uint64_t count = static_cast<uint32_t>(high - low + 1);
  const uint64_t carry = (bits & UINT32_MAX) * count >> 32;
  return low + static_cast<int64_t>(((bits >> 32) * count + carry) >> 32);
}

double PowerOfTwo(int64_t exponent) {
  return std::bit_cast<double>((exponent + 1023) << 52);
}

// A fill's values at some keys. Each regime has a loop of its own, since this
// is where most of a large case's time goes.
template <typename T>
class Filler {
 public:
  Filler(const Fill& fill, DType dtype, std::span<const uint64_t> keys,
         T* values)
      : regime_(fill.regime),
        info_(Info(dtype)),
        salt_(Mix(fill.seed, 0)),
        keys_(keys),
        values_(values) {}

  void Reals() const {
    switch (regime_) {
      case Regime::kUniform:
        return Each([](uint64_t bits) { return 8 * UnitInterval(bits) - 4; });
      case Regime::kPositive:
        return Each(
            [](uint64_t bits) { return 4 * UnitInterval(bits) + 0x1p-6; });
      case Regime::kNegative:
        return Each(
            [](uint64_t bits) { return -4 * UnitInterval(bits) - 0x1p-6; });
      case Regime::kLargeMean:
        return Each([mean = Sign(salt_) * (1 << InRange(salt_, 4, 14))](
                        uint64_t bits) { return mean + UnitInterval(bits); });
      case Regime::kScaled:
        return Each(
            [scale = PowerOfTwo(InRange(salt_, -12, 12))](uint64_t bits) {
              return (2 * UnitInterval(bits) - 1) * scale;
            });
      case Regime::kWide:
        return Each(
            [limit = std::ilogb(info_.largest) >> salt_ % 3](uint64_t bits) {
              // In two steps, since the whole power may be subnormal.
              const int64_t exponent = InShortRange(Mix(bits), -limit, limit);
              return Sign(bits) * (1 + UnitInterval(bits)) *
                     PowerOfTwo(exponent / 2) *
                     PowerOfTwo(exponent - exponent / 2 - 1);
            });
      case Regime::kEdges:
        return Each([edges = RealEdges()](uint64_t bits) {
          return Sign(bits) * edges[(bits >> 1) % edges.size()];
        });
      case Regime::kSpecial:
        // Each fill has only some of them, so that NaN does not drown the rest.
        return Each([some = std::array{Special(0), Special(1)}](uint64_t bits) {
          const double special = bits % 2 == 0 ? some[0] : some[1];
          return (bits >> 1) % 4 == 0 ? special : 8 * UnitInterval(bits) - 4;
        });
      default:
        return Wholes();
    }
  }

  void Integers() const {
    const int64_t min = info_.min_integer;
    const int64_t max = info_.max_integer;
    switch (regime_) {
      case Regime::kUniform:
      case Regime::kScaled:
        return Between(-100, 100);
      case Regime::kPositive:
        return Between(1, 20);
      case Regime::kNegative:
        return Between(-20, -1);
      case Regime::kLargeMean:
        return Between(max / 2 - 2, max / 2 + 2);
      case Regime::kWide:
        return Each([min, max, mask = 8 * info_.bytes - 1](uint64_t bits) {
          return InRange(bits, min, max) >> (bits & mask);
        });
      case Regime::kEdges:
      case Regime::kSpecial:
        return Each([edges = std::array<int64_t, 7>{0, 1, -1, min, min + 1, max,
                                                    max - 1}](uint64_t bits) {
          return edges[bits % edges.size()];
        });
      default:
        return Wholes();
    }
  }

  void Between(int64_t low, int64_t high) const {
    if (static_cast<uint64_t>(high) - low < INT32_MAX) {
      Each([=](uint64_t bits) { return InShortRange(bits, low, high); });
    } else {
      Each([=](uint64_t bits) { return InRange(bits, low, high); });
    }
  }

  T EitherEnd(size_t i, T low, T high) const {
    return Mix(keys_[i] + salt_) % 2 == 0 ? low : high;
  }

 private:
  static double Sign(uint64_t bits) {
    return 1 - 2 * static_cast<int>(bits % 2);
  }

  void Each(const auto& from_bits) const {
    Vectorized([from_bits, keys = keys_, to = values_, salt = salt_] {
      for (size_t i = 0; i < keys.size(); ++i)
        to[i] = static_cast<T>(from_bits(Mix(keys[i] + salt)));
    });
  }

  // Regimes whose values are whole numbers for every dtype.
  void Wholes() const {
    switch (regime_) {
      case Regime::kSequence:
        return Vectorized([keys = keys_, to = values_] {
          for (size_t i = 0; i < keys.size(); ++i)
            to[i] = static_cast<int>(1 + Modulo<113>(keys[i]));
        });
      case Regime::kSmallIntegers:
        return Between(-4, 4);
      case Regime::kTies:
        return Each([ties = std::array{Tie(0), Tie(1), Tie(2)}](uint64_t bits) {
          const uint32_t which = Modulo<3>(bits);
          return which == 0 ? ties[0] : which == 1 ? ties[1] : ties[2];
        });
      case Regime::kSparse:
        return Each([](uint64_t bits) {
          return (bits % 8 == 0) * InShortRange(bits, -4, 4);
        });
      default:
        std::fill_n(values_, keys_.size(), regime_ == Regime::kOnes);
    }
  }

  int64_t Tie(int which) const { return InRange(Mix(salt_, which), -3, 3); }

  double Special(int which) const {
    constexpr double kSpecials[] = {kNan, kInfinity, -kInfinity, -0.0, 0.0};
    return kSpecials[Mix(salt_, which) % std::size(kSpecials)];
  }

  std::array<double, 12> RealEdges() const {
    return {0,
            0.5,
            1,
            1 - info_.roundoff,
            1 + 2 * info_.roundoff,
            0.5 / info_.roundoff - 0.5,
            1 / info_.roundoff,
            info_.tiny,
            info_.tiny * 2 * info_.roundoff,
            std::sqrt(info_.tiny),
            std::sqrt(info_.largest),
            info_.largest};
  }

  Regime regime_;
  const DTypeInfo& info_;
  uint64_t salt_;
  std::span<const uint64_t> keys_;
  T* values_;
};

}  // namespace

Dims KeySteps(const Tensor& tensor) {
  constexpr int64_t kSequenceSteps[] = {1, 11, 37, 53, 71, 89};
  Dims steps(tensor.rank());
  for (int64_t inner = 0; inner < tensor.rank(); ++inner) {
    steps[tensor.rank() - 1 - inner] =
        tensor.fill.regime == Regime::kSequence
            ? kSequenceSteps[inner % std::size(kSequenceSteps)]
            : static_cast<int64_t>(Mix(0, inner) | 1);
  }
  return steps;
}

void ValuesAt(const Fill& fill, DType dtype, std::span<const uint64_t> keys,
              double* values) {
  const Filler filler(fill, dtype, keys, values);
  filler.Reals();
  if (fill.absolute) {
    for (double& value : std::span(values, keys.size()))
      value = std::abs(value);
  }
  if (!fill.range) return;
  const auto [low, high] = *fill.range;
  for (size_t i = 0; i < keys.size(); ++i) {
    double& value = values[i];
    if (low <= value && value <= high) continue;
    if (low <= -value && -value <= high) {
      value = -value;
    } else if (fill.regime <= Regime::kOnes || !std::isfinite(high - low)) {
      value = value > high || std::isinf(low) ? high : low;
    } else if (fill.regime >= Regime::kEdges) {
      value = filler.EitherEnd(i, low, high);
    } else {
      // Equal values stay equal, so ties survive.
      value = low +
              (high - low) * UnitInterval(Mix(std::bit_cast<uint64_t>(value)));
    }
  }
}

void ValuesAt(const Fill& fill, DType dtype, std::span<const uint64_t> keys,
              int64_t* values) {
  const Filler filler(fill, dtype, keys, values);
  int64_t low = Info(dtype).min_integer;
  int64_t high = Info(dtype).max_integer;
  if (fill.range) {
    low = elements::Narrow<int64_t>(fill.range->low);
    high = elements::Narrow<int64_t>(fill.range->high);
    if (fill.regime == Regime::kUniform) return filler.Between(low, high);
    if (fill.regime == Regime::kEdges) {
      for (size_t i = 0; i < keys.size(); ++i)
        values[i] = filler.EitherEnd(i, low, high);
      return;
    }
  }
  filler.Integers();
  // Values outside wrap. A count of 0 stands for all of int64.
  const uint64_t count = static_cast<uint64_t>(high) - low + 1;
  const auto wrap = [&](const auto& remainder) {
    Vectorized([=] {
      for (int64_t& value : std::span(values, keys.size())) {
        value = static_cast<int64_t>(
            low + remainder(static_cast<uint64_t>(value) - low));
      }
    });
  };
  if ((count & (count - 1)) == 0) {
    wrap([=](uint64_t above) { return above & (count - 1); });
  } else {
    wrap([=](uint64_t above) { return above < count ? above : above % count; });
  }
}

}  // namespace opsieve
