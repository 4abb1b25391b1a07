// Elementary functions over the whole of float32. Vulkan bounds the error of
// its own only loosely, and only for ordinary arguments. Include float.glsl
// first.

float Multiply(float a, float b) {
  int a_exponent, b_exponent;
  precise float m = Split(a, a_exponent) * Split(b, b_exponent);
  return Scale(m, a_exponent + b_exponent);
}

float Divide(float a, float b) {
  int a_exponent, b_exponent;
  float divisor = Split(b, b_exponent);
  float dividend = Split(a, a_exponent);
  float infinity = HasSign(b) ? -Infinity() : Infinity();
  precise float m = IsZero(b) ? dividend * infinity : dividend / divisor;
  return Scale(m, a_exponent - b_exponent);
}

// Returns m with x = m * 4^exponent.
float SplitEven(float x, out int exponent) {
  float m = Split(x, exponent);
  m *= float(1 + (exponent & 1));
  exponent >>= 1;
  return m;
}

float Sqrt(float x) {
  if (IsZero(x)) return x;
  if (HasSign(x)) return Nan();
  int exponent;
  float m = SplitEven(x, exponent);
  return IsFinite(x) ? sqrt(m) * PowerOfTwo(exponent) : x;
}

float Rsqrt(float x) {
  if (IsZero(x)) return HasSign(x) ? -Infinity() : Infinity();
  if (HasSign(x) || IsNan(x)) return Nan();
  int exponent;
  float m = SplitEven(x, exponent);
  return IsFinite(x) ? inversesqrt(m) * PowerOfTwo(-exponent) : 0.0;
}

// exp(x) = 2^n exp(r), by Taylor's series in the small r.
float Exp(float x) {
  float bounded = clamp(x, -110.0, 110.0);
  float n = roundEven(bounded * 1.44269504);
  // ln 2 in two parts, of which the first gives an exact product.
  precise float r = (bounded - n * 0.693359375) + n * 2.12194440e-4;
  float sum = 1.0;
  [[unroll]] for (int k = 7; k > 0; --k) sum = 1.0 + sum * r * (1.0 / float(k));
  return IsNan(x) ? x : Scale(sum, int(n));
}

// For x >= 0, within 1.5e-7: Abramowitz and Stegun, 7.1.26.
float Erfc(float x) {
  float t = 1.0 / (1.0 + 0.3275911 * x);
  float sum = -1.453152027 + t * 1.061405429;
  sum = 0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * sum));
  return t * sum * Exp(-x * x);
}
