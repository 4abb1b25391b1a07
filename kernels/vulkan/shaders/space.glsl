// Positions in a call's iteration space. Each stands for up to four elements
// that are neighbours in the output's packing.

#include "parameters.glsl"

const int kGroupSize = 64;
layout(local_size_x = kGroupSize) in;

struct Cursor {
  ivec4 at[kMaxOperands];  // Each operand's coordinates in lane 0.
  int lane;                // Lane 0's index on the output's packed axis.
};

const Cursor kOrigin =
    Cursor(ivec4[](ivec4(0), ivec4(0), ivec4(0), ivec4(0)), 0);

// The host folds a long row of workgroups, so a few may lie past its end.
int GroupIndex() {
  return int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
}

int LocalIndex() { return int(gl_LocalInvocationIndex); }

int GlobalIndex() { return GroupIndex() * kGroupSize + LocalIndex(); }

Cursor Advance(Cursor cursor, int axis, int count) {
  [[unroll]] for (int i = 0; i < kMaxOperands; ++i) {
    cursor.at[i] += count * axes[axis].steps[i];
  }
  cursor.lane += count * axes[axis].lane_step;
  return cursor;
}

// Moves to position `index` of the axes from `first` up to `end`.
Cursor Walk(Cursor cursor, int first, int end, int index) {
  for (int axis = first; axis < end; ++axis) {
    int rest = index / axes[axis].size;
    cursor = Advance(cursor, axis, index - rest * axes[axis].size);
    index = rest;
  }
  return cursor;
}

Cursor Outer(int index) { return Walk(kOrigin, 0, outer_rank, index); }

Cursor Inner(Cursor outer, int index) {
  return Walk(outer, outer_rank, rank, index);
}

// How many lanes are elements. The others are padding.
int LiveLanes(Cursor cursor) { return min(lane_count - cursor.lane, 4); }
