// Reduces input 1 over the inner axes. OP is kSum, kMean, kMax or kMin.

#include "tensor.glsl"
#include "team.glsl"

const int kMean = -1;
const int kHow = OP == kMean ? kSum : OP;

void main() {
  Cursor outer = Outer(TeamIndex());
  vec4 total = Identity(kHow);
  for (int i = Member(); i < TermCount(); i += team_size) {
    total = Combine(kHow, total, Load(1, Inner(outer, i)));
  }
  total = CombineTeam(kHow, total);
  if (OP == kMean) {
    total = inner_count == 0 ? vec4(Nan()) : total / float(inner_count);
  }
  if (TeamIsLive() && Member() == 0) Store(outer, total);
}
