#include "engine/campaign/rapidcheck_gen.h"

#include <rapidcheck.h>

#include <utility>

#include "engine/triage/shrink.h"

namespace opsieve {

rc::Gen<Sample> Samples(const Unit& unit) {
  const auto shrinks = [&unit](const Sample& sample) {
    return rc::seq::mapMaybe(
        rc::seq::fromContainer(SimplerTapes(*sample.tape)),
        [&unit](const std::vector<Choice>& edit) -> rc::Maybe<Sample> {
          std::optional<Sample> simpler = unit.Draw(edit, std::nullopt);
          if (!simpler) return rc::Nothing;
          return *std::move(simpler);
        });
  };
  return [&unit, shrinks](const rc::Random& random, int /*size*/) {
    // Lazy, since RapidCheck would otherwise copy the case each time it is
    // read.
    const auto draw = [&unit, seed = rc::Random(random).next()] {
      for (Random seeds(seed);;) {
        if (std::optional<Sample> sample = unit.Draw({}, seeds.Bits()))
          return *std::move(sample);
      }
    };
    return rc::shrinkable::lambda(draw, [draw, shrinks] {
      return rc::shrinkable::shrinkRecur(draw(), shrinks).shrinks();
    });
  };
}

SampleSequence::SampleSequence(const Unit& unit, uint64_t seed)
    : samples_(Samples(unit)),
      seed_(seed),
      stream_(HashText(unit.subject.op)) {}

Sample SampleSequence::operator[](int64_t index) const {
  return samples_(rc::Random(rc::Random::Key{seed_, stream_,
                                             static_cast<uint64_t>(index), 0}))
      .value();
}

}  // namespace opsieve
