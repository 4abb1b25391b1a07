// The product of inputs 1 and 2, finished by OP, which is Mm or Addmm. A
// workgroup makes a square of output texels, from tiles in shared memory.

#include "tensor.glsl"

const int kTileSize = 8;

const int kColumns = 0;
const int kRows = 1;
const int kDepth = 2;

// Lanes follow the output's packing, so one input repeats across them.
shared vec4 left[kTileSize][kTileSize];
shared vec4 right[kTileSize][kTileSize];

vec4 Mm(vec4 product, Cursor cursor) { return product; }

// Input 3 is the bias. scalars.x is beta, and scalars.y is alpha.
vec4 Addmm(vec4 product, Cursor cursor) {
  precise vec4 sum = vec4(0);
  if (!IsZero(scalars.y) && inner_count > 0) sum = scalars.y * product;
  if (!IsZero(scalars.x)) sum += scalars.x * Load(3, cursor);
  return sum;
}

// Tiles overhang the ends of the axes.
vec4 LoadOrZero(int i, Cursor cursor, bool inside, int depth) {
  if (!inside || depth >= inner_count) return vec4(0);
  return Load(i, Advance(cursor, kDepth, depth));
}

void main() {
  int x = LocalIndex() % kTileSize;
  int y = LocalIndex() / kTileSize;
  int tiles_across = (axes[kColumns].size + kTileSize - 1) / kTileSize;
  int column = GroupIndex() % tiles_across * kTileSize + x;
  int row = GroupIndex() / tiles_across * kTileSize + y;
  bool has_column = column < axes[kColumns].size;
  bool has_row = row < axes[kRows].size;
  Cursor row_start = Advance(kOrigin, kRows, row);
  Cursor column_start = Advance(kOrigin, kColumns, column);

  vec4 product = vec4(0);
  for (int depth = 0; depth < inner_count; depth += kTileSize) {
    left[y][x] = LoadOrZero(1, row_start, has_row, depth + x);
    right[y][x] = LoadOrZero(2, column_start, has_column, depth + y);
    barrier();
    int terms = min(inner_count - depth, kTileSize);
    for (int k = 0; k < terms; ++k) product += left[y][k] * right[k][x];
    barrier();
  }

  Cursor cursor = Advance(row_start, kColumns, column);
  if (has_row && has_column) Store(cursor, OP(product, cursor));
}
