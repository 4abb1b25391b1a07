// How far the sizes and integers of a pattern may go.

#include <algorithm>
#include <set>

#include "engine/samples/lesson.h"

namespace opsieve::samples {
namespace {

constexpr int64_t kMostSteps = 6;
// Past vector widths. The limit where work grows faster than the size.
constexpr int64_t kWide = 41;

bool HasNegative(const std::vector<Value>& values) {
  return std::ranges::any_of(values, [](const Value& value) {
    const auto* one = std::get_if<int64_t>(&value);
    const auto* list = std::get_if<Dims>(&value);
    return (one && *one < 0) ||
           (list &&
            std::ranges::any_of(*list, [](int64_t i) { return i < 0; }));
  });
}

void AddIntegerVariables(Lesson& lesson) {
  Pattern& pattern = lesson.pattern;
  std::set<int> taken;
  for (const Variable& variable : pattern.variables) {
    for (const Variable::Use& use : variable.uses) taken.insert(use.position);
  }
  const std::vector<Integer> integers = IntegersOf(pattern.sample);
  for (int position = 0; position < std::ssize(integers); ++position) {
    const Integer& integer = integers[position];
    const std::string& name = pattern.sample.args[integer.argument].name;
    const Type type = lesson.course.schema.Find(name)->type;
    if ((type == Type::kInt || type == Type::kInts) && !IsDim(name) &&
        !IsEnum(name) && !taken.contains(position) &&
        std::abs(static_cast<double>(*integer.value)) < 0x1p31) {
      pattern.variables.push_back({.uses = {{position, 1, 0, integer.argument}},
                                   .is_size = false,
                                   .usual = *integer.value});
    }
  }
}

// A crash where equal sizes change together is a finding. Any other may be the
// call's own fault, and is left to the extreme cases.
Answer WorstAllowed(const Lesson& lesson, size_t i) {
  return lesson.pattern.variables[i].is_size && !lesson.untied.contains(i)
             ? Answer::kUnsound
             : Answer::kSound;
}

// The last value on the way from the usual one to `end`.
int64_t Walk(const Lesson& lesson, size_t i, int64_t end, Answer worst) {
  int64_t value = lesson.pattern.variables[i].usual;
  const int64_t step = end < value ? -1 : 1;
  while (value != end && lesson.Ask(i, value + step) <= worst) value += step;
  return value;
}

// A size whose growth lets variable `i` pass its highest value.
void FindCap(Lesson& lesson, size_t i) {
  std::vector<Variable>& variables = lesson.pattern.variables;
  const auto caps_another = [&](const Variable& other) {
    return other.cap && other.cap->variable == static_cast<int>(i);
  };
  if (std::ranges::any_of(variables, caps_another)) return;
  for (size_t other = 0; other < variables.size(); ++other) {
    if (other == i || !variables[other].is_size || variables[other].cap)
      continue;
    Point point = lesson.pattern.Usual();
    point.variables[other] += kMostSteps;
    point.variables[i] = variables[i].high + kMostSteps;
    if (lesson.Ask(point) != Answer::kSound) continue;
    variables[i].cap = {static_cast<int>(other),
                        variables[i].high - variables[other].usual};
    variables[i].high += variables[i].is_size ? kWide : kMostSteps;
    return;
  }
}

// Whether results stay within a few times the inputs' elements.
bool GrowsInProportion(const Lesson& lesson, size_t i) {
  const auto elements = [&](int64_t size) {
    Point point = lesson.pattern.Usual();
    point.variables[i] = size;
    const Case c = *lesson.pattern.At(point);
    int64_t count = c.numel();
    for (const Array& result : lesson.course.inquiry.Run(c).results)
      count += result.numel();
    return count;
  };
  return lesson.course.inquiry.Ask([&] {
    return elements(kWide) <= 3 * elements(kWide / 2) ? 1 : 0;
  }) == 1;
}

void LearnHigh(Lesson& lesson, size_t i) {
  Variable& variable = lesson.pattern.variables[i];
  const Answer worst = WorstAllowed(lesson, i);
  if (variable.is_size && variable.usual < kWide &&
      lesson.Ask(i, kWide) <= worst) {
    variable.high = GrowsInProportion(lesson, i) ? kLongSize : kWide;
    return;
  }
  const int64_t end = variable.usual + kMostSteps;
  variable.high = Walk(lesson, i, end, worst);
  if (variable.high < end) FindCap(lesson, i);
}

void LearnLow(Lesson& lesson, size_t i) {
  Variable& variable = lesson.pattern.variables[i];
  const std::string& name =
      lesson.pattern.sample.args[variable.uses[0].argument].name;
  const bool is_signed =
      !variable.is_size && HasNegative(lesson.course.pool.at(name));
  const int64_t end =
      is_signed ? std::max(variable.usual - 2 * kWide,
                           std::min<int64_t>(variable.usual, 0) - kMostSteps)
                : std::max<int64_t>(variable.usual - 2 * kWide, 0);
  variable.low = Walk(lesson, i, end, WorstAllowed(lesson, i));
}

}  // namespace

void LearnRanges(Lesson& lesson) {
  if (!lesson.course.sizes_only) AddIntegerVariables(lesson);
  std::vector<Variable>& variables = lesson.pattern.variables;
  // Integers first, as a size can fall only as far as those that it caps.
  for (size_t i = variables.size(); i-- > 0;) LearnHigh(lesson, i);
  for (const bool capped : {true, false}) {
    for (size_t i = variables.size(); i-- > 0;) {
      if (variables[i].cap.has_value() == capped) LearnLow(lesson, i);
    }
  }
}

}  // namespace opsieve::samples
