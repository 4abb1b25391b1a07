// float32 by its bits. A driver may fold isnan() away and read a subnormal as
// zero, but it leaves integers alone.

const uint kSignBit = 0x80000000u;
const uint kInfinityBits = 0x7f800000u;

// Applies a function of scalars to each lane.
#define MAP1(f, a) vec4(f(a.x), f(a.y), f(a.z), f(a.w))
#define MAP2(f, a, b) vec4(f(a.x, b.x), f(a.y, b.y), f(a.z, b.z), f(a.w, b.w))

float Infinity() { return uintBitsToFloat(kInfinityBits); }
float Nan() { return uintBitsToFloat(0x7fc00000u); }

uint Magnitude(float x) { return floatBitsToUint(x) & ~kSignBit; }
bool IsZero(float x) { return Magnitude(x) == 0u; }
bool IsFinite(float x) { return Magnitude(x) < kInfinityBits; }
bool IsNan(float x) { return Magnitude(x) > kInfinityBits; }
bool HasSign(float x) { return floatBitsToInt(x) < 0; }

float Negate(float x) { return uintBitsToFloat(floatBitsToUint(x) ^ kSignBit); }

// Integers in the order of the floats, with both zeros at 0.
int Order(float x) { return (HasSign(x) ? -1 : 1) * int(Magnitude(x)); }

float Minimum(float a, float b) {
  return IsNan(a) || (!IsNan(b) && Order(a) <= Order(b)) ? a : b;
}

float Maximum(float a, float b) {
  return IsNan(a) || (!IsNan(b) && Order(a) >= Order(b)) ? a : b;
}

// Returns m with 1 <= |m| < 2 and x = m * 2^exponent, for subnormals too. Zero,
// infinity and NaN stay as they are.
float Split(float x, out int exponent) {
  bool subnormal = Magnitude(x) < 0x800000u;
  uint bits = subnormal ? floatBitsToUint(float(Magnitude(x))) : Magnitude(x);
  bool special = IsZero(x) || !IsFinite(x);
  exponent = special ? 0 : int(bits >> 23) - 127 - (subnormal ? 149 : 0);
  float m = uintBitsToFloat(0x3f800000u | (bits & 0x7fffffu));
  return special ? x : HasSign(x) ? -m : m;
}

float PowerOfTwo(int n) { return intBitsToFloat((n + 127) << 23); }

// m * 2^exponent for m near 1. Unlike ldexp it is defined where that overflows.
float Scale(float m, int exponent) {
  exponent = clamp(exponent, -252, 252);
  int first = exponent >> 1;
  precise float result = m * PowerOfTwo(first) * PowerOfTwo(exponent - first);
  return result;
}
