// Runs loops with the widest vectors that the processor has.

#ifndef OPSIEVE_CORE_VECTORIZED_H_
#define OPSIEVE_CORE_VECTORIZED_H_

namespace opsieve {

#ifdef __x86_64__
// Each runs a copy, whose captures no store in the loops can be taken to
// change.
template <typename Loops>
[[gnu::flatten, gnu::target("avx512dq,avx512vl,avx512bw")]] auto WithAvx512(
    const Loops& loops) {
  const Loops own = loops;
  return own();
}

template <typename Loops>
[[gnu::flatten, gnu::target("avx2")]] auto WithAvx2(const Loops& loops) {
  const Loops own = loops;
  return own();
}
#endif

// Only what `loops` calls directly, or what is small, is compiled along with
// it.
template <typename Loops>
auto Vectorized(const Loops& loops) {
#ifdef __x86_64__
  // No processor has this one without the other two.
  if (__builtin_cpu_supports("avx512dq")) return WithAvx512(loops);
  if (__builtin_cpu_supports("avx2")) return WithAvx2(loops);
#endif
  return loops();
}

}  // namespace opsieve

#endif  // OPSIEVE_CORE_VECTORIZED_H_
