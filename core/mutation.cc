#include "core/mutation.h"

#include <algorithm>

namespace opsieve {
namespace {

constexpr int64_t kLongestRun = 8;

// Choices that were drawn together stand together, so a short run is mostly
// one argument or one shape.
Span RandomRun(size_t size, Random& random) {
  const auto begin = static_cast<size_t>(random.Between(0, size - 1));
  return {begin,
          std::min<size_t>(size, begin + random.Between(1, kLongestRun))};
}

void Edit(std::vector<Choice>& choices, Random& random) {
  const auto [begin, end] = RandomRun(choices.size(), random);
  int64_t& value = choices[begin].value;
  switch (random.Between(0, 5)) {
    case 0:
      choices.erase(choices.begin() + begin);
      break;
    case 1:
    case 2:
      choices.erase(choices.begin() + begin, choices.begin() + end);
      break;
    case 3:
      value = static_cast<int64_t>(static_cast<uint64_t>(value) + 1);
      break;
    case 4:
      value = static_cast<int64_t>(static_cast<uint64_t>(value) - 1);
      break;
    default:
      // Equal sizes and dims are special cases in many kernels.
      value = choices[end - 1].value;
  }
}

}  // namespace

void Mutate(std::vector<Choice>& choices, Random& random) {
  for (int64_t edits = random.Between(1, 4); edits > 0 && !choices.empty();
       --edits) {
    Edit(choices, random);
  }
}

void CrossOver(std::vector<Choice>& choices, std::span<const Choice> donor,
               Random& random) {
  if (donor.empty()) return;
  const auto [begin, end] = RandomRun(donor.size(), random);
  choices.insert(choices.begin(), donor.begin() + begin, donor.begin() + end);
}

}  // namespace opsieve
