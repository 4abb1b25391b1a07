#include "core/dtype.h"

#include <cfloat>
#include <charconv>
#include <cmath>

#include "absl/strings/str_format.h"
#include "core/elements.h"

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
  Store(dtype, value, element);
}

void Store(DType dtype, const Number& value, std::byte* element) {
  elements::WithType(dtype, [&]<typename T>(T) {
    elements::WriteNumber<T>(IsComplex(dtype), value, element, 0);
  });
}

double LoadReal(DType dtype, const std::byte* element) {
  return AsDouble(Load(dtype, element));
}

Number Load(DType dtype, const std::byte* element) {
  return elements::WithType(dtype, [&]<typename T>(T) {
    return elements::ReadNumber<T>(IsComplex(dtype), element, 0);
  });
}

Number Cast(const Number& value, DType dtype) {
  std::byte element[sizeof(Complex)];
  Store(dtype, value, element);
  return Load(dtype, element);
}

}  // namespace opsieve
