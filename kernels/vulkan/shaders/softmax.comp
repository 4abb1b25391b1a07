// OP, which is Softmax or LogSoftmax, of input 1 along the one inner axis.

#include "tensor.glsl"
#include "math.glsl"
#include "team.glsl"

// Both take an element less its row's maximum, and the row's sum of Exp.
float Softmax(float x, float sum) { return Exp(x) / sum; }
float LogSoftmax(float x, float sum) { return IsNan(sum) ? sum : x - log(sum); }

// Whether a texel's lanes lie along one row, or belong to four.
bool LanesShareRow() { return axes[outer_rank].lane_step != 0; }

vec4 Accumulate(int how, vec4 total, vec4 value, Cursor cursor) {
  bvec4 live = lessThan(ivec4(0, 1, 2, 3), ivec4(LiveLanes(cursor)));
  return Combine(how, total, mix(Identity(how), value, live));
}

vec4 CombineRow(int how, vec4 total) {
  total = CombineTeam(how, total);
  if (!LanesShareRow()) return total;
  total = Combine(how, total, total.yxwz);
  return Combine(how, total, total.zwxy);
}

void main() {
  Cursor row = Outer(TeamIndex());

  vec4 peak = Identity(kMax);
  for (int i = Member(); i < TermCount(); i += team_size) {
    Cursor cursor = Advance(row, outer_rank, i);
    peak = Accumulate(kMax, peak, Load(1, cursor), cursor);
  }
  peak = CombineRow(kMax, peak);

  // An infinite peak gives Inf - Inf, and so a row of NaN, as in ATen.
  vec4 sum = Identity(kSum);
  for (int i = Member(); i < TermCount(); i += team_size) {
    Cursor cursor = Advance(row, outer_rank, i);
    precise vec4 x = Load(1, cursor) - peak;
    sum = Accumulate(kSum, sum, MAP1(Exp, x), cursor);
  }
  sum = CombineRow(kSum, sum);

  for (int i = Member(); i < TermCount(); i += team_size) {
    Cursor cursor = Advance(row, outer_rank, i);
    precise vec4 x = Load(1, cursor) - peak;
    Store(cursor, MAP2(OP, x, sum));
  }
}
