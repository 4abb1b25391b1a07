#include <algorithm>
#include <utility>

#include "engine/triage/shrink.h"

namespace opsieve {
namespace {

using Edits = std::vector<std::vector<Choice>>;

// How far a choice is from its simplest value. Below is further than above, so
// that a size tries 2 before 0.
std::pair<uint64_t, bool> Distance(const Choice& choice) {
  const auto [low, high] = std::minmax(choice.value, choice.bounds.simplest);
  return {static_cast<uint64_t>(high) - static_cast<uint64_t>(low),
          choice.value < choice.bounds.simplest};
}

bool IsSimpler(const Tape& a, const Tape& b) {
  return std::ranges::lexicographical_compare(a.choices, b.choices, {},
                                              Distance, Distance);
}

// A choice that is missing replays as its simplest value.
void AddSpanResets(const Tape& tape, Edits& edits) {
  for (const auto [begin, end] : tape.spans) {
    std::vector<Choice>& edit = edits.emplace_back(tape.choices);
    for (size_t i = begin; i < end; ++i)
      edit[i].value = edit[i].bounds.simplest;
  }
}

// Drops one item of a list, such as a size, and lowers the count before it.
void AddItemDeletions(const Tape& tape, size_t count, Edits& edits) {
  const std::vector<Choice>& choices = tape.choices;
  if (choices[count].value <= choices[count].bounds.low) return;
  for (size_t item = count + 1;
       item + 1 < choices.size() && choices[item].key == choices[item + 1].key;
       ++item) {
    std::vector<Choice>& edit = edits.emplace_back(choices);
    --edit[count].value;
    edit.erase(edit.begin() + item);
  }
}

// The simplest values first, then halfway there, and so on.
std::vector<int64_t> SimplerValues(const Choice& choice) {
  constexpr uint64_t kTriedInTurn = 9;
  const uint64_t distance = Distance(choice).first;
  const uint64_t sign = choice.value < choice.bounds.simplest ? -1 : 1;
  std::vector<int64_t> values;
  const auto add = [&](uint64_t step) {
    values.push_back(
        static_cast<int64_t>(choice.bounds.simplest + sign * step));
  };
  for (uint64_t step = 0; step < std::min(distance, kTriedInTurn); ++step)
    add(step);
  for (uint64_t step = 15; step < distance && step < 1 << 20;
       step = 2 * step + 1) {
    add(step);
    if (step + 1 < distance) add(step + 1);
  }
  for (uint64_t back = distance / 2; back > 0; back /= 2) {
    if (distance - back >= kTriedInTurn) add(distance - back);
  }
  return values;
}

Edits EditsAt(const Tape& tape, size_t i) {
  Edits edits;
  AddItemDeletions(tape, i, edits);
  const Choice& choice = tape.choices[i];
  for (const int64_t value : SimplerValues(choice)) {
    edits.emplace_back(tape.choices)[i].value = value;
    // Equal choices often have to stay equal, as the sizes of a square do.
    std::vector<Choice> together = tape.choices;
    int twins = 0;
    for (Choice& other : std::span(together).subspan(i)) {
      if (other.value != choice.value ||
          other.bounds.simplest != choice.bounds.simplest)
        continue;
      other.value = value;
      ++twins;
    }
    if (twins > 1 && choice.bounds.simplest == 1)
      edits.push_back(std::move(together));
  }
  return edits;
}

}  // namespace

Edits SimplerTapes(const Tape& tape) {
  Edits edits;
  for (size_t i = 0; i < tape.choices.size(); ++i)
    std::ranges::move(EditsAt(tape, i), std::back_inserter(edits));
  return edits;
}

Sample ShrinkChoices(const Unit& unit, Sample sample, Experiment& experiment) {
  const auto attempt = [&](const std::vector<Choice>& edit) {
    std::optional<Sample> candidate = unit.Draw(edit, std::nullopt);
    if (!candidate || !IsSimpler(*candidate->tape, *sample.tape) ||
        experiment.Try(candidate->c, Origin::kGenerated) != Shows::kFailure) {
      return false;
    }
    sample = *std::move(candidate);
    return true;
  };
  const auto reset_a_span = [&] {
    Edits edits;
    AddSpanResets(*sample.tape, edits);
    return std::ranges::any_of(edits, attempt);
  };
  for (bool progress = true; progress && !experiment.exhausted();) {
    progress = false;
    while (reset_a_span()) progress = true;
    for (size_t i = 0; i < sample.tape->choices.size(); ++i) {
      while (i < sample.tape->choices.size() &&
             std::ranges::any_of(EditsAt(*sample.tape, i), attempt))
        progress = true;
    }
  }
  return sample;
}

}  // namespace opsieve
