// What the host says about a call. runtime/parameters.h mirrors it.

const int kMaxRank = 8;
const int kMaxOperands = 4;
const int kOutput = 0;  // The inputs are operands 1 and up.

const int kBuffer = 0;
const int kTexture2D = 1;

// Coordinates are (width, height, channel, batch), in elements.
struct Operand {
  ivec4 texels;     // The sizes, with the packed one divided by four.
  ivec4 lane_step;  // From one lane of a loaded vec4 to the next.
  int storage;
  int packed_dim;
  bool is_half;
  int offset;  // Of a buffer in the arena.
};

struct Axis {
  ivec4 steps[kMaxOperands];
  int size;
  int lane_step;  // 4 on the axis along which the output is packed, else 0.
};

layout(binding = 0, std140) uniform Parameters {
  Operand operands[kMaxOperands];
  // The outer axes, then the inner (reduced) ones, each group fastest first.
  Axis axes[kMaxRank];
  vec4 scalars;
  int outer_rank;
  int rank;
  int outer_count;  // Positions on the outer axes.
  int inner_count;  // Positions on the inner axes.
  int lane_count;   // Elements on the axis along which the output is packed.
  int team_size;    // Invocations that share an outer position.
};
