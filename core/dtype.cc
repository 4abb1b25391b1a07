#include "core/dtype.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <cstring>

#include "absl/strings/str_format.h"

namespace opsieve {
namespace {

using enum DType;

constexpr DTypeInfo kInfo[] = {
    {4, kFloat32, 0x1p-24, FLT_MIN, FLT_MAX},
    {8, kFloat64, 0x1p-53, DBL_MIN, DBL_MAX},
    {2, kFloat16, 0x1p-11, 0x1p-14, 65504},
    {2, kBFloat16, 0x1p-8, FLT_MIN, 0x1.fep127},
    {8, kInt64, 0, 0, 0, INT64_MIN, INT64_MAX},
    {4, kInt32, 0, 0, 0, INT32_MIN, INT32_MAX},
    {2, kInt16, 0, 0, 0, INT16_MIN, INT16_MAX},
    {1, kInt8, 0, 0, 0, INT8_MIN, INT8_MAX},
    {1, kUInt8, 0, 0, 0, 0, UINT8_MAX},
    {1, kBool, 0, 0, 0, 0, 1},
    {8, kFloat32, 0x1p-24, FLT_MIN, FLT_MAX},
    {16, kFloat64, 0x1p-53, DBL_MIN, DBL_MAX},
    {4, kFloat16, 0x1p-11, 0x1p-14, 65504},
};

template <typename T>
void Put(T value, std::byte* element) {
  std::memcpy(element, &value, sizeof value);
}

template <typename T>
T Get(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

uint16_t ToBFloat16(float value) {
  if (std::isnan(value)) return 0x7fc0;
  const auto bits = std::bit_cast<uint32_t>(value);
  return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

int64_t Saturate(double value, const DTypeInfo& info) {
  if (std::isnan(value)) return 0;
  if (value >= 0x1p63) return info.max_integer;
  return std::clamp(static_cast<int64_t>(std::max(value, -0x1p63)),
                    info.min_integer, info.max_integer);
}

int64_t LoadInteger(DType dtype, const std::byte* element) {
  switch (dtype) {
    case kInt64:
      return Get<int64_t>(element);
    case kInt32:
      return Get<int32_t>(element);
    case kInt16:
      return Get<int16_t>(element);
    case kInt8:
      return Get<int8_t>(element);
    default:
      return Get<uint8_t>(element);
  }
}

std::string RealToText(double value, DType dtype) {
  if (std::isnan(value)) return "nan";
  for (int digits = 1;; ++digits) {
    double rounded = value;
    const std::string text = absl::StrFormat("%.*g", digits, value);
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    if (digits < 17 && AsDouble(Cast(rounded, dtype)) != value) continue;
    // Writes 100 rather than 1e+02.
    char shortest[32];
    return {shortest, std::to_chars(shortest, std::end(shortest), rounded).ptr};
  }
}

}  // namespace

const DTypeInfo& Info(DType dtype) { return kInfo[static_cast<int>(dtype)]; }

DType Widest(DType dtype) {
  if (IsComplex(dtype)) return kComplex128;
  return IsFloat(dtype) ? kFloat64 : dtype;
}

DType ComplexOf(DType dtype) {
  if (Info(dtype).part == kFloat64) return kComplex128;
  return Info(dtype).part == kFloat16 ? kComplex32 : kComplex64;
}

Complex AsComplex(const Number& number) {
  return std::visit([](auto value) { return Complex(value); }, number);
}

std::string ToText(const Number& number, DType dtype) {
  if (const auto* flag = std::get_if<bool>(&number)) {
    return *flag ? "True" : "False";
  }
  if (const auto* integer = std::get_if<int64_t>(&number)) {
    return absl::StrCat(*integer);
  }
  const Complex value = AsComplex(number);
  const DType part = IsInexact(dtype) ? Info(dtype).part : kFloat64;
  std::string real = RealToText(value.real(), part);
  if (std::holds_alternative<double>(number)) return real;
  const std::string imaginary = RealToText(value.imag(), part);
  return absl::StrCat(real, imaginary[0] == '-' ? "" : "+", imaginary, "j");
}

void StoreReal(DType dtype, double value, std::byte* element) {
  const auto single = static_cast<float>(value);
  switch (dtype) {
    case kFloat32:
      return Put(single, element);
    case kFloat64:
      return Put(value, element);
    case kFloat16:
      return Put(static_cast<_Float16>(single), element);
    case kBFloat16:
      return Put(ToBFloat16(single), element);
    case kBool:
      return Put(value != 0, element);
    default:
      if (IsComplex(dtype)) return Store(dtype, value, element);
      return StoreInteger(dtype, Saturate(value, Info(dtype)), element);
  }
}

void StoreInteger(DType dtype, int64_t value, std::byte* element) {
  switch (dtype) {
    case kInt64:
      return Put(value, element);
    case kInt32:
      return Put(static_cast<int32_t>(value), element);
    case kInt16:
      return Put(static_cast<int16_t>(value), element);
    case kInt8:
    case kUInt8:
      return Put(static_cast<uint8_t>(value), element);
    default:
      return StoreReal(dtype, static_cast<double>(value), element);
  }
}

void Store(DType dtype, const Number& value, std::byte* element) {
  if (IsComplex(dtype)) {
    const DTypeInfo& info = Info(dtype);
    StoreReal(info.part, AsComplex(value).real(), element);
    StoreReal(info.part, AsComplex(value).imag(), element + info.bytes / 2);
  } else if (const auto* integer = std::get_if<int64_t>(&value)) {
    StoreInteger(dtype, *integer, element);
  } else {
    StoreReal(dtype, AsDouble(value), element);
  }
}

double LoadReal(DType dtype, const std::byte* element) {
  switch (Info(dtype).part) {
    case kFloat32:
      return Get<float>(element);
    case kFloat64:
      return Get<double>(element);
    case kFloat16:
      return static_cast<float>(Get<_Float16>(element));
    case kBFloat16:
      return std::bit_cast<float>(uint32_t{Get<uint16_t>(element)} << 16);
    default:
      return AsDouble(Load(dtype, element));
  }
}

Number Load(DType dtype, const std::byte* element) {
  if (IsComplex(dtype)) {
    return Complex(LoadReal(dtype, element),
                   LoadReal(dtype, element + Info(dtype).bytes / 2));
  }
  if (IsFloat(dtype)) return LoadReal(dtype, element);
  if (dtype == kBool) return LoadInteger(dtype, element) != 0;
  return LoadInteger(dtype, element);
}

Number Cast(const Number& value, DType dtype) {
  std::byte element[sizeof(Complex)];
  Store(dtype, value, element);
  return Load(dtype, element);
}

}  // namespace opsieve
