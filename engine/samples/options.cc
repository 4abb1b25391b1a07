// Which other values the arguments of a pattern may have.

#include <algorithm>
#include <numeric>
#include <set>

#include "core/case_text.h"
#include "core/random.h"
#include "engine/samples/lesson.h"

namespace opsieve::samples {
namespace {

constexpr size_t kMostOthers = 12;

// Some lists of distinct dims, half of them as long as the sample's.
void AddDimLists(int64_t rank, const Dims* own, std::vector<Value>& values) {
  Random random(rank);
  for (int draw = 0; draw < 8; ++draw) {
    Dims dims(rank);
    std::iota(dims.begin(), dims.end(), 0);
    for (int64_t i = 0; i < rank; ++i) {
      std::swap(dims[i], dims[random.Between(i, rank - 1)]);
      if (random.Chance(0.4)) dims[i] -= rank;
    }
    dims.resize(own && draw % 2 == 0 ? std::min(std::ssize(*own), rank)
                                     : random.Between(1, rank));
    values.emplace_back(dims);
  }
}

std::vector<Value> Guesses(const Parameter& parameter, const Case& sample) {
  const Value& own = *sample.Find(parameter.name);
  const int64_t rank = std::max<int64_t>(sample.max_rank(), 1);
  std::vector<Value> values;
  switch (parameter.type) {
    case Type::kBool:
      return {false, true};
    case Type::kFloat:
      return {0.5, 2.0, 0.0, 1.0, 0.1, 3.5};
    case Type::kScalar:
      return {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{-1}, 0.5, -2.5};
    case Type::kScalarType:
      for (const DType dtype : kAllDTypes.values()) values.emplace_back(dtype);
      break;
    case Type::kMemoryFormat:
      for (const std::string_view name : kMemoryFormats)
        values.emplace_back(std::string(name));
      break;
    case Type::kInt:
      for (int64_t dim = -rank; dim <= rank && IsDim(parameter.name); ++dim)
        values.emplace_back(dim);
      break;
    case Type::kInts:
      if (IsDim(parameter.name))
        AddDimLists(rank, std::get_if<Dims>(&own), values);
      break;
    default:
      break;
  }
  return values;
}

bool HasVariable(const Pattern& pattern, size_t argument) {
  return std::ranges::any_of(pattern.variables, [&](const Variable& variable) {
    return std::ranges::contains(variable.uses, argument,
                                 &Variable::Use::argument);
  });
}

std::vector<Value> Candidates(const Lesson& lesson, size_t argument) {
  const Case& sample = lesson.pattern.sample;
  const Parameter& parameter = lesson.course.schema.parameters[argument];
  std::vector<Value> values;
  if (parameter.optional) values.emplace_back(None());
  if (parameter.type <= Type::kOptionalTensors ||
      parameter.type == Type::kDevice || parameter.type == Type::kLayout ||
      IsPromise(parameter.name) || HasVariable(lesson.pattern, argument))
    return values;
  // What the samples show comes first, but leaves room for the guesses.
  const std::vector<Value>& seen = lesson.course.pool.at(parameter.name);
  const std::vector<Value> guesses = Guesses(parameter, sample);
  for (size_t i = 0; i < std::max(seen.size(), guesses.size()); ++i) {
    if (i < seen.size()) values.push_back(seen[i]);
    if (i < guesses.size()) values.push_back(guesses[i]);
  }
  return values;
}

}  // namespace

void LearnOptions(Lesson& lesson) {
  Pattern& pattern = lesson.pattern;
  for (size_t argument = 0; argument < pattern.sample.args.size(); ++argument) {
    const auto& [name, own] = pattern.sample.args[argument];
    std::set<std::string> tried = {Describe(own)};
    std::vector<Value>& others =
        pattern.options.emplace_back(Option{name}).others;
    for (const Value& value : Candidates(lesson, argument)) {
      if (others.size() == kMostOthers || !tried.insert(Describe(value)).second)
        continue;
      others.push_back(value);
      Point point = pattern.Usual();
      point.options.back() = std::ssize(others);
      // Another sample's integers may not fit these sizes.
      const bool is_integer = std::holds_alternative<int64_t>(value) ||
                              std::holds_alternative<Dims>(value);
      if (lesson.Ask(point) > (is_integer ? Answer::kSound : Answer::kUnsound))
        others.pop_back();
    }
    if (others.empty()) pattern.options.pop_back();
  }
}

}  // namespace opsieve::samples
