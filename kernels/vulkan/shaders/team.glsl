// Reductions by teams: `team_size` neighbours in a workgroup split the inner
// axes of one outer position. Include tensor.glsl first.

const int kSum = 0;
const int kMax = 1;
const int kMin = 2;

shared vec4 partials[kGroupSize];

int Member() { return LocalIndex() & (team_size - 1); }

int TeamIndex() {
  return GroupIndex() * (kGroupSize / team_size) + LocalIndex() / team_size;
}

// A team past the end has no terms, but must still reach every barrier.
bool TeamIsLive() { return TeamIndex() < outer_count; }
int TermCount() { return TeamIsLive() ? inner_count : 0; }

vec4 Identity(int how) {
  return vec4(how == kSum ? 0.0 : how == kMax ? -Infinity() : Infinity());
}

vec4 Combine(int how, vec4 a, vec4 b) {
  if (how == kMax) return MAP2(Maximum, a, b);
  if (how == kMin) return MAP2(Minimum, a, b);
  precise vec4 sum = a + b;
  return sum;
}

// Gives every member the combination of all members' values.
vec4 CombineTeam(int how, vec4 value) {
  for (int partner = 1; partner < team_size; partner *= 2) {
    partials[LocalIndex()] = value;
    barrier();
    value = Combine(how, value, partials[LocalIndex() ^ partner]);
    barrier();
  }
  return value;
}
