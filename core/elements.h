// The C++ types that dtypes are stored as, so that a loop over many elements
// asks for their dtype only once.

#ifndef OPSIEVE_CORE_ELEMENTS_H_
#define OPSIEVE_CORE_ELEMENTS_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "core/dtype.h"

namespace opsieve::elements {

// Without F16C, the compilers' own float16 costs a slow call for each element.
struct Float16 {
  static Float16 Nearest(float value) {
    const auto size = std::bit_cast<uint32_t>(std::abs(value));
    // Rebiases the exponent, and rounds ties to even.
    uint32_t bits = (size - 0x3800'0000 + 0xfff + (size >> 13 & 1)) >> 13;
    // Beside 0.5, the last place of a float is that of a subnormal half.
    if (std::abs(value) < 0x1p-14F)
      bits = std::bit_cast<uint32_t>(std::abs(value) + 0.5F) & 0x7ff;
    bits = std::isnan(value) ? 0x7e00 : std::min<uint32_t>(bits, 0x7c00);
    return {static_cast<uint16_t>(bits | std::signbit(value) << 15)};
  }

  float value() const {
    const uint32_t size = bits & 0x7fff;
    const uint32_t bias = size < 0x7c00 ? 0x3800'0000 : 0x7000'0000;
    const uint32_t single =
        size < 0x400
            ? std::bit_cast<uint32_t>(static_cast<float>(size) * 0x1p-24F)
            : (size << 13) + bias;
    return std::bit_cast<float>(single | (bits & 0x8000U) << 16);
  }

  uint16_t bits;
};

struct BFloat16 {
  static BFloat16 Nearest(float value) {
    if (std::isnan(value)) return {0x7fc0};
    const auto bits = std::bit_cast<uint32_t>(value);
    return {static_cast<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16)};
  }

  float value() const { return std::bit_cast<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

// Any byte but 0 is true.
struct Bool {
  uint8_t byte;
};

template <typename T>
concept Half = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;
template <typename T>
concept Inexact = Half<T> || std::is_floating_point_v<T>;

// Calls `visit(T())` with the type of `dtype`, or of its parts if it has two.
template <typename Visit>
auto WithType(DType dtype, const Visit& visit) {
  switch (dtype) {
    case DType::kFloat32:
    case DType::kComplex64:
      return visit(float{});
    case DType::kFloat64:
    case DType::kComplex128:
      return visit(double{});
    case DType::kFloat16:
    case DType::kComplex32:
      return visit(Float16{});
    case DType::kBFloat16:
      return visit(BFloat16{});
    case DType::kInt64:
      return visit(int64_t{});
    case DType::kInt32:
      return visit(int32_t{});
    case DType::kInt16:
      return visit(int16_t{});
    case DType::kInt8:
      return visit(int8_t{});
    case DType::kUInt8:
      return visit(uint8_t{});
    default:
      return visit(Bool{});
  }
}

// Rounds to nearest, by way of float32 as ATen does. Integers saturate.
template <typename T>
T Narrow(double value) {
  if constexpr (Half<T>) {
    return T::Nearest(static_cast<float>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    if (std::isnan(value)) return 0;
    if (value >= static_cast<double>(Limits::max())) return Limits::max();
    return static_cast<T>(std::max<double>(value, Limits::min()));
  } else {
    return {value != 0};
  }
}

// Integers wrap.
template <typename T>
T Narrow(int64_t value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(value);
  } else {
    return Narrow<T>(static_cast<double>(value));
  }
}

// Exactly, as a double or an int64_t.
template <typename T>
auto Widen(T element) {
  if constexpr (Half<T>) {
    return double{element.value()};
  } else if constexpr (std::is_same_v<T, Bool>) {
    return int64_t{element.byte != 0};
  } else {
    return std::conditional_t<Inexact<T>, double, int64_t>{element};
  }
}

// Positions count in `T`, from `first`, which need not be aligned.
template <typename T>
auto Read(const std::byte* first, uint64_t position = 0) {
  T element;
  std::memcpy(&element, first + position * sizeof(T), sizeof(T));
  return Widen(element);
}

template <typename T>
void Write(auto value, std::byte* first, uint64_t position = 0) {
  const T element = Narrow<T>(value);
  std::memcpy(first + position * sizeof(T), &element, sizeof(T));
}

// `Load` and `Store`, for a dtype whose type is known.
template <typename T>
Number ReadNumber(bool is_complex, const std::byte* first, uint64_t position) {
  if constexpr (Inexact<T>) {
    if (is_complex) {
      return Complex(Read<T>(first, 2 * position),
                     Read<T>(first, 2 * position + 1));
    }
  }
  if constexpr (std::is_same_v<T, Bool>) return Read<T>(first, position) != 0;
  return Read<T>(first, position);
}

template <typename T>
void WriteNumber(bool is_complex, const Number& value, std::byte* first,
                 uint64_t position) {
  if (is_complex) {
    Write<T>(AsComplex(value).real(), first, 2 * position);
    Write<T>(AsComplex(value).imag(), first, 2 * position + 1);
  } else if (const auto* integer = std::get_if<int64_t>(&value)) {
    Write<T>(*integer, first, position);
  } else {
    Write<T>(AsDouble(value), first, position);
  }
}

}  // namespace opsieve::elements

#endif  // OPSIEVE_CORE_ELEMENTS_H_
