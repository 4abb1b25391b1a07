// float16, as the low bits of a uint. GLSL's own conversions may truncate and
// may flush subnormals.

// From float16's exponent bias to float32's, in place.
const uint kRebias = (127u - 15u) << 23;

vec4 FromHalf(uvec4 bits) {
  uvec4 magnitude = bits & 0x7fffu;
  uvec4 wide = (magnitude << 13) + kRebias;
  uvec4 subnormal = floatBitsToUint(vec4(magnitude) / 16777216.0);
  wide = mix(wide, subnormal, lessThan(magnitude, uvec4(0x400)));
  wide = mix(wide, wide + kRebias, greaterThanEqual(magnitude, uvec4(0x7c00)));
  return uintBitsToFloat(wide | ((bits & 0x8000u) << 16));
}

// Rounds to nearest even, and overflows to infinity.
uvec4 ToHalf(vec4 value) {
  uvec4 bits = floatBitsToUint(value);
  uvec4 magnitude = bits & 0x7fffffffu;
  uvec4 odd = (magnitude >> 13) & 1u;
  uvec4 narrow = min((magnitude - kRebias + 0xfffu + odd) >> 13, 0x7c00u);
  uvec4 subnormal = uvec4(roundEven(abs(value) * 16777216.0));
  narrow = mix(narrow, subnormal, lessThan(magnitude, uvec4(0x38800000)));
  narrow = mix(narrow, uvec4(0x7e00),
               greaterThan(magnitude, uvec4(0x7f800000)));
  return narrow | ((bits >> 16) & 0x8000u);
}
