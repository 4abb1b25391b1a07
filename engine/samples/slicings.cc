// Along which sizes the entries of a pattern's calls are independent.

#include <algorithm>
#include <cmath>

#include "core/transforms.h"
#include "engine/samples/lesson.h"
#include "properties/dense.h"

namespace opsieve::samples {
namespace {

// Null unless the variable is just one size of each of some tensors.
std::optional<Slicing> ArgumentsOf(Case sample, const Variable& variable) {
  const std::vector<Integer> integers = IntegersOf(sample);
  Slicing slicing;
  for (const Variable::Use& use : variable.uses) {
    const auto& [name, value] = sample.args[use.argument];
    if (!std::holds_alternative<Tensor>(value) || use.times != 1 ||
        use.plus != 0 ||
        std::ranges::count(variable.uses, use.argument,
                           &Variable::Use::argument) > 1)
      return std::nullopt;
    slicing.arguments.emplace_back(name, integers[use.position].dim);
  }
  return slicing;
}

bool AreClose(const Dense& a, const Dense& b) {
  return std::ranges::all_of(Differences(a, b), [&](int64_t i) {
    return std::abs(a.Inexact(i) - b.Inexact(i)) <=
           1e-4 * (std::abs(a.Inexact(i)) + 1e-2);
  });
}

// Whether each entry alone gives its part of each result that has the dim.
bool EntriesAgree(const Course& course, const Case& c, const Slicing& slicing,
                  int64_t count) {
  const Outcome whole = course.inquiry.Run(c);
  for (int64_t index = 0; index < count; ++index) {
    Case entry = c;
    for (const auto& [name, dim] : slicing.arguments) {
      entry.Set(name, Narrowed(c.tensor(name), Elements(c, c.tensor(name)), dim,
                               index, 1));
    }
    const Outcome alone = course.inquiry.Run(entry);
    if (alone.results.size() != whole.results.size()) return false;
    for (size_t i = 0; i < whole.results.size(); ++i) {
      Dims sizes = whole.results[i].sizes;
      const bool has_dim = slicing.result_dim < std::ssize(sizes) &&
                           std::exchange(sizes[slicing.result_dim], 1) == count;
      if (!has_dim || alone.results[i].sizes != sizes) {
        if (i == 0) return false;
        continue;
      }
      Dense spliced(whole.results[i]);
      spliced.Splice(Dense(alone.results[i]), slicing.result_dim, index);
      if (course.semantics.CompareOf(c, i) == Compare::kValues &&
          !AreClose(spliced, Dense(whole.results[i])))
        return false;
    }
  }
  return true;
}

bool IsConstant(const Dense& values) {
  for (int64_t i = 1; i < values.numel(); ++i) {
    if (std::abs(values.Inexact(i) - values.Inexact(0)) > 0) return false;
  }
  return true;
}

// The dim of the results, plus 1, or 0 if entries depend on each other.
int TryVariable(const Lesson& lesson, size_t i, Slicing slicing) {
  // No other variable usually has this value.
  constexpr int64_t kCount = 11;
  Point point = lesson.pattern.Usual();
  point.variables[i] = kCount;
  const Case c = *lesson.pattern.At(point);
  const Outcome whole = lesson.course.inquiry.Run(c);
  // Equal entries would agree for no good reason.
  if (whole.results.empty() || IsConstant(Dense(whole.results[0])) ||
      std::ranges::count(whole.results[0].sizes, kCount) != 1)
    return 0;
  const Dims& sizes = whole.results[0].sizes;
  slicing.result_dim = std::ranges::find(sizes, kCount) - sizes.begin();
  for (const Regime regime :
       {Regime::kUniform, Regime::kTies, Regime::kSparse}) {
    Case varied = c;
    for (size_t t = 0; t < lesson.pattern.operands.size(); ++t) {
      if (lesson.pattern.operands[t].contents == Contents::kAny)
        varied.tensors()[t]->fill.regime = regime;
    }
    if (!EntriesAgree(lesson.course, varied, slicing, kCount)) return 0;
  }
  return static_cast<int>(slicing.result_dim) + 1;
}

}  // namespace

void LearnSlicings(Lesson& lesson) {
  Pattern& pattern = lesson.pattern;
  for (size_t i = 0; i < pattern.variables.size(); ++i) {
    const Variable& variable = pattern.variables[i];
    std::optional<Slicing> slicing = ArgumentsOf(pattern.sample, variable);
    if (!slicing || variable.cap || lesson.course.semantics.entropy) continue;
    slicing->result_dim = lesson.course.inquiry.Ask([&] {
      return TryVariable(lesson, i, *slicing);
    }) - 1;
    if (slicing->result_dim >= 0) pattern.slicings.push_back(*slicing);
  }
}

}  // namespace opsieve::samples
