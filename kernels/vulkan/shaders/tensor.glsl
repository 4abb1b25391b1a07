// Load and Store for every storage, packing and element type. No other shader
// knows how tensors are laid out.

#include "float.glsl"
#include "half.glsl"
#include "space.glsl"

// Holds every buffer. A float16 texel takes one entry, a float32 texel two.
layout(binding = 1, std430) buffer Arena { uvec2 arena[]; };
layout(binding = 2) uniform writeonly uimage2D output_2d;
layout(binding = 3) uniform writeonly uimage3D output_3d;
layout(binding = 4) uniform utexture2D inputs_2d[kMaxOperands - 1];
layout(binding = 5) uniform utexture3D inputs_3d[kMaxOperands - 1];

// 1 in the packed coordinate, 0 in the others.
ivec4 PackedUnit(int i) {
  return ivec4(equal(ivec4(0, 1, 2, 3), ivec4(operands[i].packed_dim)));
}

int LaneOf(int i, ivec4 at) {
  ivec4 unit = PackedUnit(i);
  return (at.x * unit.x + at.y * unit.y + at.z * unit.z) & 3;
}

// Each storage folds the one before: batches join channels only after those
// are packed, then depth joins height, then height joins width.
ivec3 Position3D(int i, ivec4 at) {
  ivec4 texel = at >> (2 * PackedUnit(i));
  return ivec3(texel.xy, texel.z + operands[i].texels.z * texel.w);
}

ivec2 Position2D(int i, ivec4 at) {
  ivec3 position = Position3D(i, at);
  return ivec2(position.x, position.y + operands[i].texels.y * position.z);
}

int ArenaIndex(int i, ivec4 at) {
  ivec2 position = Position2D(i, at);
  int texel = position.x + operands[i].texels.x * position.y;
  return operands[i].offset + (operands[i].is_half ? texel : 2 * texel);
}

uvec4 ReadBits(int i, ivec4 at) {
  if (operands[i].storage == kBuffer) {
    int index = ArenaIndex(i, at);
    uvec2 first = arena[index];
    if (!operands[i].is_half) return uvec4(first, arena[index + 1]);
    return uvec4(first & 0xffffu, first >> 16).xzyw;
  }
  if (operands[i].storage == kTexture2D) {
    return texelFetch(inputs_2d[i - 1], Position2D(i, at), 0);
  }
  return texelFetch(inputs_3d[i - 1], Position3D(i, at), 0);
}

void WriteBits(ivec4 at, uvec4 bits) {
  if (operands[kOutput].storage == kBuffer) {
    int index = ArenaIndex(kOutput, at);
    if (operands[kOutput].is_half) {
      arena[index] = bits.xz | (bits.yw << 16);
    } else {
      arena[index] = bits.xy;
      arena[index + 1] = bits.zw;
    }
  } else if (operands[kOutput].storage == kTexture2D) {
    imageStore(output_2d, Position2D(kOutput, at), bits);
  } else {
    imageStore(output_3d, Position3D(kOutput, at), bits);
  }
}

// The elements of input `i` that line up with the output's texel. That takes
// one read if the input is packed the same way or broadcast, else one a lane.
vec4 Load(int i, Cursor cursor) {
  ivec4 lane_step = operands[i].lane_step;
  bool whole = lane_step == PackedUnit(i);
  int reads = whole || lane_step == ivec4(0) ? 1 : LiveLanes(cursor);
  uvec4 bits = uvec4(0);
  for (int lane = 0; lane < reads; ++lane) {
    ivec4 at = cursor.at[i] + lane * lane_step;
    uvec4 texel = ReadBits(i, at);
    // Filling the later lanes too is what spreads a broadcast element.
    bits = mix(bits, whole ? texel : uvec4(texel[LaneOf(i, at)]),
               greaterThanEqual(ivec4(0, 1, 2, 3), ivec4(lane)));
  }
  return operands[i].is_half ? FromHalf(bits) : uintBitsToFloat(bits);
}

void Store(Cursor cursor, vec4 value) {
  WriteBits(cursor.at[kOutput], operands[kOutput].is_half
                                    ? ToHalf(value)
                                    : floatBitsToUint(value));
}
