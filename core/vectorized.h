// Runs loops with AVX-512 where the processor has it, since narrower vectors
// can neither multiply nor convert 64-bit integers.

#ifndef OPSIEVE_CORE_VECTORIZED_H_
#define OPSIEVE_CORE_VECTORIZED_H_

namespace opsieve {

template <typename Loops>
[[gnu::flatten, gnu::target("avx512dq,avx512vl,avx512bw")]] auto WithAvx512(
    const Loops& loops) {
  // A copy, which no store in the loops can be taken to change.
  const Loops own = loops;
  return own();
}

// Only what `loops` calls directly, or what is small, is compiled along with it.
template <typename Loops>
auto Vectorized(const Loops& loops) {
  // No processor has this one without the other two.
  return __builtin_cpu_supports("avx512dq") ? WithAvx512(loops) : loops();
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_VECTORIZED_H_
