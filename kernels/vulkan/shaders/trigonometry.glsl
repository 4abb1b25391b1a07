// sin and cos of any float32. Include float.glsl first.

// The binary digits of 2 / pi, from 32 places before the point.
const uint kTwoOverPi[] =
    uint[](0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u,
           0x3c439041u, 0xfe5163abu);

uint DigitsFrom(int place) {
  int word = place >> 5;
  int shift = place & 31;
  return (kTwoOverPi[word] << shift) |
         ((kTwoOverPi[word + 1] >> 1) >> (31 - shift));
}

// Returns r in [-pi/4, pi/4] with |x| = r + quadrant * pi/2, modulo 2 pi. As
// Payne and Hanek do, it skips the digits of 2 / pi that add only whole turns.
float ReduceAngle(float x, out uint quadrant) {
  quadrant = 0u;
  if (abs(x) < 0.785) return abs(x);
  uint mantissa = (Magnitude(x) & 0x7fffffu) | 0x800000u;
  int place = int(Magnitude(x) >> 23) - 120;

  // Quarter turns in fixed point: 2 bits, then 94 of fraction.
  uint high, middle, low, low_overflow, carry;
  umulExtended(mantissa, DigitsFrom(place + 64), low_overflow, low);
  umulExtended(mantissa, DigitsFrom(place + 32), high, middle);
  middle = uaddCarry(middle, low_overflow, carry);
  high += mantissa * DigitsFrom(place) + carry;

  quadrant = (high + (1u << 29)) >> 30;
  uvec3 rest = uvec3(high - (quadrant << 30), middle, low);
  // Negating the integer keeps the digits that a float would cancel.
  bool negative = int(rest.x) < 0;
  vec3 parts = vec3(negative ? ~rest : rest);
  float fraction = (parts.z / 4294967296.0 + parts.y) / 4294967296.0 + parts.x;
  return (negative ? -fraction : fraction) * (1.57079632679 / 1073741824.0);
}

// sin(|x| + quarter_turns * pi/2), by Taylor's series.
float ShiftedSin(float x, uint quarter_turns) {
  if (!IsFinite(x)) return Nan();
  uint quadrant;
  float r = ReduceAngle(x, quadrant);
  quadrant += quarter_turns;
  float sin_over_r = 1.0;
  float cos_r = 1.0;
  [[unroll]] for (int k = 10; k > 0; k -= 2) {
    sin_over_r = 1.0 - sin_over_r * r * r * (1.0 / float(k * (k + 1)));
    cos_r = 1.0 - cos_r * r * r * (1.0 / float(k * (k - 1)));
  }
  float result = (quadrant & 1u) == 0u ? r * sin_over_r : cos_r;
  return (quadrant & 2u) == 0u ? result : Negate(result);
}

float Sin(float x) { return ShiftedSin(x, HasSign(x) ? 2u : 0u); }
float Cos(float x) { return ShiftedSin(x, 1u); }
