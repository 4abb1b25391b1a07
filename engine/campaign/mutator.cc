#include "engine/campaign/mutator.h"

#include <cstring>
#include <utility>

#include "core/fuzz_input.h"
#include "core/mutation.h"

namespace opsieve {
namespace {

// Mutants stay near the corpus, so fresh cases keep the sampler's breadth.
constexpr double kShareOfFreshCases = 0.6;
constexpr int kDrawsForACheapCase = 3;

}  // namespace

Mutator::Mutator(const Unit& unit, uint64_t seed)
    : unit_(unit),
      header_(
          InputHeader(unit.subject.backend->name, unit.subject.op, unit.like)),
      random_(seed) {}

size_t Mutator::Mutate(std::string_view base, std::string_view donor,
                       std::span<uint8_t> out) {
  std::vector<Choice> choices;
  if (!random_.Chance(kShareOfFreshCases)) {
    choices = DecodeInput(base).choices;
    if (donor.empty()) {
      opsieve::Mutate(choices, random_);
    } else {
      CrossOver(choices, DecodeInput(donor).choices, random_);
    }
  }
  std::optional<Sample> sample;
  for (int drawn = 0; !sample; choices.clear()) {
    sample = unit_.Draw(choices, random_.Bits());
    if (sample && ++drawn < kDrawsForACheapCase &&
        IsCostly(sample->c, !choices.empty()))
      sample.reset();
  }
  return Encode(*std::move(sample), out);
}

size_t Mutator::Encode(Sample sample, std::span<uint8_t> out) {
  sample_ = std::move(sample);
  bytes_ = header_;
  AppendChoices(sample_->tape->choices, bytes_);
  // A case whose choices do not fit runs as what does fit, so that it replays.
  if (bytes_.size() > out.size()) {
    bytes_.resize(out.size());
    sample_.reset();
  }
  std::memcpy(out.data(), bytes_.data(), bytes_.size());
  return bytes_.size();
}

std::optional<Sample> Mutator::Take(std::string_view bytes) {
  if (sample_ && bytes == bytes_) return std::exchange(sample_, std::nullopt);
  const FuzzInput input = DecodeInput(bytes);
  return unit_.Draw(input.choices, input.seed);
}

// Large cases are a far greater share of a corpus than of the sampler's draws.
bool Mutator::IsCostly(const Case& c, bool is_mutant) {
  constexpr int64_t kCheap = 1024;
  int64_t numel = 0;
  for (const Tensor* tensor : c.tensors()) numel += tensor->numel();
  return numel > most_elements_ ||
         (is_mutant && random_.Between(0, numel) > kCheap);
}

}  // namespace opsieve
