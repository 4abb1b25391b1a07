// Element types, and single elements in memory.

#ifndef OPSIEVE_CORE_DTYPE_H_
#define OPSIEVE_CORE_DTYPE_H_

#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "core/enum.h"

namespace opsieve {

// Simplest first, which is the way shrinking goes. Corpora store these values.
enum class DType : uint8_t {
  kFloat32,
  kFloat64,
  kFloat16,
  kBFloat16,
  kInt64,
  kInt32,
  kInt16,
  kInt8,
  kUInt8,
  kBool,
  kComplex64,
  kComplex128,
  kComplex32,
};
OPSIEVE_ENUM_NAMES(DType, "float32", "float64", "float16", "bfloat16", "int64",
                   "int32", "int16", "int8", "uint8", "bool", "complex64",
                   "complex128", "complex32")

using DTypes = EnumSet<DType>;
inline constexpr DTypes kHalves = {DType::kFloat16, DType::kBFloat16};
inline constexpr DTypes kFloats =
    DTypes{DType::kFloat32, DType::kFloat64} | kHalves;
inline constexpr DTypes kIntegers = {
    DType::kInt64, DType::kInt32, DType::kInt16, DType::kInt8, DType::kUInt8};
inline constexpr DTypes kBools = {DType::kBool};
inline constexpr DTypes kComplexes = {DType::kComplex64, DType::kComplex128};
inline constexpr DTypes kComplexHalf = {DType::kComplex32};
inline constexpr DTypes kReals = kFloats | kIntegers;
inline constexpr DTypes kInexact = kFloats | kComplexes;
inline constexpr DTypes kNumbers = kReals | kComplexes;
inline constexpr DTypes kAllDTypes = kNumbers | kBools;

constexpr bool IsComplex(DType dtype) { return dtype >= DType::kComplex64; }
constexpr bool IsFloat(DType dtype) { return kFloats.contains(dtype); }
// Floating-point or complex.
constexpr bool IsInexact(DType dtype) {
  return IsFloat(dtype) || IsComplex(dtype);
}

// For a complex type, all but `bytes` describe one part.
struct DTypeInfo {
  int bytes;
  DType part;
  double roundoff = 0;  // Half the distance from 1 to the next value.
  double tiny = 0;      // The smallest normal value.
  double largest = 0;
  int64_t min_integer = 0;
  int64_t max_integer = 0;
};
const DTypeInfo& Info(DType dtype);

// float64 or complex128 for an inexact type. Others stay as they are.
DType Widest(DType dtype);
// The complex type with parts of this type, or the nearest that ATen has.
DType ComplexOf(DType dtype);

using Complex = std::complex<double>;
using Number = std::variant<bool, int64_t, double, Complex>;

inline Complex AsComplex(const Number& number) {
  if (const auto* real = std::get_if<double>(&number)) return *real;
  return std::visit([](auto value) { return Complex(value); }, number);
}
inline double AsDouble(const Number& number) {
  return AsComplex(number).real();
}
// The shortest text that reads back as `number` in `dtype`.
std::string ToText(const Number& number, DType dtype = DType::kFloat64);

// Floats round to nearest and saturate when stored as integers. Integers wrap.
void StoreReal(DType dtype, double value, std::byte* element);
void Store(DType dtype, const Number& value, std::byte* element);
double LoadReal(DType dtype, const std::byte* element);
Number Load(DType dtype, const std::byte* element);

// The value that `dtype` holds once `value` is stored in it.
Number Cast(const Number& value, DType dtype);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_DTYPE_H_
