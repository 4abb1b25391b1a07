// Which values and dtypes the tensors of a pattern may have.

#include <algorithm>

#include "core/fill.h"
#include "engine/samples/lesson.h"

namespace opsieve::samples {
namespace {

constexpr int64_t kMostValuesRead = 1 << 16;

// Some of them, if there are very many.
std::vector<double> ValuesOf(const Tensor& tensor) {
  Dims sizes = tensor.sizes;
  for (int64_t& size : sizes) {
    while (size > 1 && Product(sizes) > kMostValuesRead) size /= 2;
  }
  std::vector<double> values;
  for (const Number& value : RecipeValues(Tiled(tensor, sizes)))
    values.push_back(AsDouble(value));
  return values;
}

// Too many, and too varied, to be so by chance.
bool IsSorted(const Tensor& tensor) {
  const std::vector<double> values = ValuesOf(tensor);
  if (tensor.rank() == 0 || tensor.sizes.back() < 3 || values.empty() ||
      tensor.dtype == DType::kBool || IsComplex(tensor.dtype) ||
      std::ssize(values) % tensor.sizes.back() != 0)
    return false;
  for (auto row = values.begin(); row != values.end();
       row += tensor.sizes.back()) {
    if (!std::is_sorted(row, row + tensor.sizes.back())) return false;
  }
  return values.front() != values.back();
}

Answer AskWithFill(const Lesson& lesson, size_t i, Regime regime) {
  return lesson.course.Ask([&] {
    std::optional<Case> c = lesson.pattern.At(lesson.pattern.Usual());
    if (c && c->tensors()[i]->values.empty())
      c->tensors()[i]->fill.regime = regime;
    return c;
  });
}

// Those that show whether a tensor may hold all that `contents` allows.
std::vector<Regime> RegimesOf(Contents contents) {
  using enum Regime;
  switch (contents) {
    case Contents::kAny:
      return {kUniform, kNegative, kZeros, kLargeMean, kEdges, kSpecial, kWide};
    case Contents::kOrdinary:
      return {kUniform, kNegative, kPositive};
    case Contents::kPositive:
    case Contents::kUnit:
      return {kUniform, kEdges, kLargeMean};
    default:
      return {kUniform};
  }
}

bool Holds(Lesson& lesson, size_t i, Contents contents) {
  lesson.pattern.operands[i].contents = contents;
  const Tensor& tensor = *lesson.pattern.sample.tensors()[i];
  if (contents == Contents::kDefinite &&
      (lesson.course.sizes_only || tensor.rank() < 2 ||
       tensor.sizes.back() != tensor.sizes.end()[-2]))
    return false;
  // Floats address nothing, so a crash on some is a bug.
  const Answer worst =
      IsInexact(tensor.dtype) ? Answer::kUnsound : Answer::kSound;
  return std::ranges::all_of(RegimesOf(contents), [&](Regime regime) {
    return AskWithFill(lesson, i, regime) <= worst;
  });
}

bool HoldsConstant(Lesson& lesson, size_t i, int64_t value) {
  Operand& operand = lesson.pattern.operands[i];
  operand.low = operand.high = value;
  return Holds(lesson, i, Contents::kIndices);
}

void LearnContentsOf(Lesson& lesson, size_t i) {
  using enum Contents;
  const Case& sample = lesson.pattern.sample;
  const Tensor& tensor = *sample.tensors()[i];
  Operand& operand = lesson.pattern.operands[i];
  operand.sorted = IsSorted(tensor);
  if (IsInexact(tensor.dtype)) {
    for (const Contents contents :
         {kAny, kOrdinary, kDefinite, kPositive, kUnit}) {
      if (Holds(lesson, i, contents)) return;
    }
  } else if ((tensor.dtype == MainDType(sample) ||
              Info(tensor.dtype).bytes == 1) &&
             Holds(lesson, i, kAny)) {
    return;
  } else if (tensor.dtype != DType::kBool) {
    // Pivots and lengths start at 1.
    const std::vector<double> values = ValuesOf(tensor);
    const bool has_zero = values.empty() || std::ranges::min(values) <= 0;
    if (HoldsConstant(lesson, i, has_zero ? 0 : 1)) return;
  }
  operand = {.written = operand.written};
}

// Each size, and then the elements of each tensor.
std::vector<std::vector<int>> Products(const std::vector<Integer>& integers) {
  std::vector<std::vector<int>> products;
  std::map<int, std::vector<int>> whole;
  for (int position = 0; position < std::ssize(integers); ++position) {
    products.push_back({position});
    if (integers[position].tensor >= 0)
      whole[integers[position].tensor].push_back(position);
  }
  for (const auto& [tensor, positions] : whole) {
    if (positions.size() > 1) products.push_back(positions);
    if (positions.size() > 2)
      products.emplace_back(positions.end() - 2, positions.end());
  }
  return products;
}

// Whether the usual call is sound once the size at the last position is larger.
// Two sizes may set the same limit by chance. True if that size is fixed.
bool IsFreedByGrowing(const Lesson& lesson, const std::vector<int>& positions) {
  const std::vector<Variable>& variables = lesson.pattern.variables;
  for (size_t i = 0; i < variables.size(); ++i) {
    if (variables[i].usual < variables[i].high &&
        std::ranges::contains(variables[i].uses, positions.back(),
                              &Variable::Use::position))
      return lesson.Ask(i, variables[i].usual + 1) == Answer::kSound;
  }
  return true;
}

void LearnBoundOf(Lesson& lesson, size_t i) {
  Operand& operand = lesson.pattern.operands[i];
  const int64_t least = operand.low;
  const std::vector<double> values =
      ValuesOf(*lesson.pattern.sample.tensors()[i]);
  Case usual = *lesson.pattern.At(lesson.pattern.Usual());
  const std::vector<Integer> integers = IntegersOf(usual);
  std::map<int64_t, bool> known;
  const auto holds = [&](int64_t value) {
    if (!known.contains(value)) known[value] = HoldsConstant(lesson, i, value);
    return known[value];
  };
  // An index stays below its bound, and a length may reach it.
  for (const int64_t plus : {least - 1, -least}) {
    for (const std::vector<int>& positions : Products(integers)) {
      double product = 1;
      for (const int position : positions)
        product *= static_cast<double>(*integers[position].value);
      if (product < 2 || product > INT32_MAX) continue;
      const auto count = static_cast<int64_t>(product);
      if (!holds(count + plus) || holds(count + plus + 1)) continue;
      operand.low = operand.high = count + plus + 1;
      if (!IsFreedByGrowing(lesson, positions)) continue;
      const bool is_signed =
          !values.empty() && std::ranges::min(values) < 0 && holds(-count);
      const int64_t first = plus < 0 && holds(0) ? 0 : least;
      operand.low = is_signed ? INT32_MIN : first;
      operand.high = plus;
      operand.bound = positions;
      return;
    }
  }
  // Bounded by nothing that a call shows, so they stay as small as they were.
  int64_t high = least;
  const double most = values.empty() ? 0 : std::ranges::max(values);
  while (static_cast<double>(high) < std::min(most, 20.0) && holds(high + 1))
    ++high;
  operand.low = least;
  operand.high = high;
}

}  // namespace

void LearnContents(Lesson& lesson) {
  for (size_t i = 0; i < lesson.pattern.operands.size(); ++i)
    LearnContentsOf(lesson, i);
}

void LearnIndexBounds(Lesson& lesson) {
  for (size_t i = 0; i < lesson.pattern.operands.size(); ++i) {
    if (lesson.pattern.operands[i].contents == Contents::kIndices)
      LearnBoundOf(lesson, i);
  }
}

void LearnDTypes(Lesson& lesson) {
  using enum DType;
  Pattern& pattern = lesson.pattern;
  const DType main = MainDType(pattern.sample);
  const auto tensors = pattern.sample.tensors();
  const bool has_dtype =
      !tensors.empty() || pattern.sample.Find<DType>("dtype");
  for (const DType dtype : kAllDTypes.values()) {
    Point point = pattern.Usual();
    point.dtype = dtype;
    if (dtype == main || (has_dtype && lesson.Ask(point) <= Answer::kUnsound))
      pattern.dtypes.insert(dtype);
  }
  for (size_t i = 1; i < tensors.size(); ++i) {
    std::vector<DType>& others = pattern.operands[i].other_dtypes;
    const bool is_index = pattern.operands[i].contents == Contents::kIndices;
    for (const DType dtype : is_index ? DTypes{kInt64, kInt32, kUInt8}.values()
                                      : DTypes{kFloat64, kInt64}.values()) {
      if (dtype == tensors[i]->dtype || (i > 3 && !is_index)) continue;
      others.push_back(dtype);
      Point point = pattern.Usual();
      point.operand_dtypes[i] = std::ssize(others);
      if (lesson.Ask(point) != Answer::kSound) others.pop_back();
    }
  }
}

}  // namespace opsieve::samples
