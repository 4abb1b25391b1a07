// Changes that are valid one by one may not be so together. This draws calls as
// the generator will, and gives up the change that is most often to blame for
// a refusal. A crash is no refusal, and so it stays to be found.

#include <algorithm>
#include <tuple>

#include "engine/samples/lesson.h"
#include "generators/gen.h"
#include "generators/samples/from_patterns.h"

namespace opsieve::samples {
namespace {

constexpr int kDraws = 48;
constexpr int kRefusalsAllowed = 2;
constexpr int kMostRounds = 24;
constexpr int64_t kLargestSize = 20;

// One way in which a point differs from the usual one.
struct Change {
  enum Kind : uint8_t { kOption, kOperandDType, kLower, kHigher, kDType };

  auto operator<=>(const Change&) const = default;

  Kind kind;
  size_t index;   // Of the option, the operand or the variable.
  int64_t value;  // 0 for a variable.
};

Point Draw(const Pattern& pattern, uint64_t seed) {
  Point point;
  const Operator op = {.dtypes = pattern.dtypes, .generate = [&](Gen& g) {
                         point = DrawPoint(pattern, g);
                       }};
  Choices choices({}, seed);
  Generate({.op = &op}, choices);
  // Large sizes show nothing more, at far more cost.
  for (size_t i = 0; i < point.variables.size(); ++i) {
    point.variables[i] = std::min(
        point.variables[i], std::max(pattern.variables[i].usual, kLargestSize));
  }
  return point;
}

class Pruner {
 public:
  explicit Pruner(Lesson& lesson) : lesson_(lesson), pattern_(lesson.pattern) {}

  // Returns whether there was something to give up.
  bool Round(int round) {
    std::vector<Point> refused;
    for (int draw = 0; draw < kDraws; ++draw) {
      Point point = Draw(pattern_, round * kDraws + draw);
      if (IsRefused(point)) refused.push_back(std::move(point));
      if (std::ssize(refused) > 3 * kRefusalsAllowed) break;
    }
    if (std::ssize(refused) <= kRefusalsAllowed) return false;
    for (const Point& point : refused) Blame(point);
    // Indices that no size bounds may be past the smaller ones.
    if (blame_.empty()) return NarrowIndices();
    const auto worst =
        std::ranges::max_element(blame_, {}, [](const auto& item) {
          return std::pair(item.second.weight, -item.first.kind);
        });
    GiveUp(worst->first, worst->second.nearest);
    return true;
  }

 private:
  struct Tally {
    int weight = 0;
    int64_t nearest = INT64_MAX;  // A variable's least change that is refused.
  };

  bool IsRefused(const Point& point) const {
    return lesson_.Ask(point) > Answer::kUnsound;
  }

  // Undoes each change that the refusal does not need, and blames the others.
  void Blame(Point point) {
    const Point usual = pattern_.Usual();
    const auto needs = [&]<typename T>(T& value, const T& plain) {
      const T changed = std::exchange(value, plain);
      if (changed == plain || IsRefused(point)) return false;
      value = changed;
      return true;
    };
    for (size_t i = 0; i < point.options.size(); ++i) {
      if (needs(point.options[i], usual.options[i]))
        blame_[{Change::kOption, i, point.options[i]}].weight += 6;
    }
    for (size_t i = 0; i < point.operand_dtypes.size(); ++i) {
      if (needs(point.operand_dtypes[i], usual.operand_dtypes[i]))
        blame_[{Change::kOperandDType, i, point.operand_dtypes[i]}].weight += 8;
    }
    for (size_t i = 0; i < point.variables.size(); ++i) {
      if (!needs(point.variables[i], usual.variables[i])) continue;
      const int64_t change = point.variables[i] - usual.variables[i];
      Tally& tally = blame_[{change < 0 ? Change::kLower : Change::kHigher, i}];
      tally.weight += pattern_.variables[i].is_size ? 2 : 3;
      tally.nearest = std::min(tally.nearest, std::abs(change));
    }
    // A whole kernel goes with a dtype, so that is given up last.
    if (needs(point.dtype, usual.dtype))
      ++blame_[{Change::kDType, 0, static_cast<int64_t>(point.dtype)}].weight;
  }

  bool NarrowIndices() {
    bool narrowed = false;
    for (Operand& operand : pattern_.operands) {
      if (!operand.bound.empty() || operand.high <= operand.low) continue;
      operand.high = operand.low;
      narrowed = true;
    }
    return narrowed;
  }

  void GiveUp(const Change& change, int64_t nearest) {
    const size_t i = change.index;
    switch (change.kind) {
      case Change::kOption: {
        std::vector<Value>& others = pattern_.options[i].others;
        others.erase(others.begin() + change.value - 1);
        if (others.empty())
          pattern_.options.erase(pattern_.options.begin() + i);
        break;
      }
      case Change::kOperandDType: {
        std::vector<DType>& others = pattern_.operands[i].other_dtypes;
        others.erase(others.begin() + change.value - 1);
        break;
      }
      case Change::kLower:
        pattern_.variables[i].low = pattern_.variables[i].usual - nearest + 1;
        break;
      case Change::kHigher:
        pattern_.variables[i].high = pattern_.variables[i].usual + nearest - 1;
        break;
      case Change::kDType:
        pattern_.dtypes =
            pattern_.dtypes - DTypes{static_cast<DType>(change.value)};
    }
  }

  Lesson& lesson_;
  Pattern& pattern_;
  std::map<Change, Tally> blame_;
};

}  // namespace

void Prune(Lesson& lesson) {
  for (int round = 0; round < kMostRounds && Pruner(lesson).Round(round);)
    ++round;
}

}  // namespace opsieve::samples
