// The distribution of sizes and ranks.

#ifndef OPSIEVE_GENERATORS_SIZES_H_
#define OPSIEVE_GENERATORS_SIZES_H_

#include <cstdint>

#include "core/domain.h"
#include "core/random.h"

namespace opsieve {

inline constexpr int64_t kMaxSize = 140'000;

// Samples the sizes of one case. Most cases are tiny, for speed. Some pass
// vector widths and tiles, and a few have one very long dimension.
class SizeSampler {
 public:
  explicit SizeSampler(uint64_t mood);

  // A size of at least `min`, counted in `multiple`s.
  int64_t Sample(Random& random, int64_t min, int64_t multiple) const;
  // The most that any size may now be, counted likewise.
  int64_t Room(int64_t multiple) const;
  void Spend(int64_t size);

 private:
  struct Scale;

  const Scale* scale_;
  bool allows_empty_;
  int64_t volume_ = 1;  // The product of the sizes so far.
};

int64_t SampleRank(Random& random, Interval ranks);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SIZES_H_
