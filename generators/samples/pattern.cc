#include "generators/samples/pattern.h"

#include <algorithm>
#include <utility>

#include "core/fill.h"
#include "core/random.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

// Far more than any drawn case has, and still quick to fill.
constexpr int64_t kMostElementsSpelled = int64_t{1} << 20;

DType Following(DType dtype, DType old_main, DType main) {
  if (dtype == old_main) return main;
  if (!IsInexact(old_main) || !IsInexact(main)) return dtype;
  if (dtype == Info(old_main).part) return Info(main).part;
  return dtype == ComplexOf(old_main) ? ComplexOf(main) : dtype;
}

// A large diagonal keeps it well conditioned. Entries are exact in any dtype.
std::vector<Number> DefiniteValues(const Tensor& tensor, uint32_t seed) {
  std::vector<Number> values;
  const int64_t n = tensor.sizes.back();
  for (int64_t i = 0, count = tensor.numel(); i < count; ++i) {
    const int64_t row = i / n % n;
    const int64_t column = i % n;
    const uint64_t bits =
        Mix(Mix(seed, i / (n * n)),
            Mix(std::min(row, column), std::max(row, column)));
    const double entry = static_cast<double>(InRange(bits, -8, 8)) / 8;
    values.push_back(
        Cast(row == column ? entry + static_cast<double>(n + 1) : entry,
             tensor.dtype));
  }
  return values;
}

void SortRows(Tensor& tensor) {
  tensor.values = RecipeValues(tensor);
  const int64_t length = tensor.sizes.back();
  for (auto row = tensor.values.begin(); row != tensor.values.end();
       row += length)
    std::ranges::sort(row, row + length, {}, AsDouble);
}

Range IndexRange(const Operand& operand, const std::vector<Integer>& integers,
                 DType dtype) {
  int64_t count = operand.bound.empty() ? 0 : 1;
  for (const int position : operand.bound) count *= *integers[position].value;
  const int64_t high = std::clamp(count + operand.high, Info(dtype).min_integer,
                                  Info(dtype).max_integer);
  // Negative indices count from the end.
  const int64_t low = count > 0 ? std::max(operand.low, -count) : operand.low;
  return {static_cast<double>(std::min(low, high)), static_cast<double>(high)};
}

// Null if there would be too many values to spell out.
std::optional<Tensor> Filled(const Operand& operand, const Tensor& sample,
                             Tensor tensor, Range indices, uint32_t seed) {
  const bool spelled = operand.sorted || operand.contents == Contents::kOwn ||
                       operand.contents == Contents::kDefinite;
  tensor = Tensor::Contiguous(tensor.dtype, std::move(tensor.sizes));
  if (!Validate(tensor).ok() || (spelled && !sample.fill.recording &&
                                 tensor.numel() > kMostElementsSpelled))
    return std::nullopt;
  const Contents contents = operand.contents;
  tensor.fill = {Regime::kUniform, seed,
                 contents == Contents::kIndices ? indices : RangeOf(contents)};
  if (contents == Contents::kDefinite)
    tensor.values = DefiniteValues(tensor, seed);
  if (contents == Contents::kOwn) {
    const DType dtype = tensor.dtype;
    tensor = Tiled(sample, tensor.sizes);
    SetDType(dtype, tensor);
  }
  if (operand.sorted) SortRows(tensor);
  return tensor;
}

}  // namespace

std::optional<Range> RangeOf(Contents contents) {
  if (contents == Contents::kPositive) return Range{0x1p-6, 64};
  if (contents == Contents::kUnit) return Range{0x1p-6, 1 - 0x1p-6};
  return std::nullopt;
}

std::vector<Integer> IntegersOf(Case& c) {
  std::vector<Integer> integers;
  int tensors = 0;
  for (size_t argument = 0; argument < c.args.size(); ++argument) {
    Value& value = c.args[argument].value;
    const auto add_sizes = [&](Tensor& tensor) {
      for (int dim = 0; dim < tensor.rank(); ++dim)
        integers.push_back({&tensor.sizes[dim], argument, tensors, dim});
      ++tensors;
    };
    if (auto* tensor = std::get_if<Tensor>(&value)) add_sizes(*tensor);
    if (auto* list = std::get_if<Tensors>(&value)) {
      for (std::optional<Tensor>& tensor : *list) {
        if (tensor) add_sizes(*tensor);
      }
    }
    if (auto* one = std::get_if<int64_t>(&value))
      integers.push_back({one, argument});
    if (auto* list = std::get_if<Dims>(&value)) {
      for (int64_t& item : *list) integers.push_back({&item, argument});
    }
  }
  return integers;
}

DType MainDType(const Case& c) {
  const auto tensors = c.tensors();
  const auto inexact = std::ranges::find_if(tensors, IsInexact, &Tensor::dtype);
  if (inexact != tensors.end()) return (*inexact)->dtype;
  return tensors.empty() ? c.Get("dtype", DType::kFloat32) : tensors[0]->dtype;
}

Tensor Tiled(const Tensor& tensor, Dims sizes) {
  Tensor tiled = Tensor::Contiguous(tensor.dtype, std::move(sizes));
  tiled.fill = tensor.fill;
  if (tensor.values.empty()) return tiled;
  const Dims steps = ContiguousStrides(tensor.sizes);
  for (int64_t i = 0, count = tiled.numel(); i < count; ++i) {
    const Dims index = Unravel(i, tiled.sizes);
    int64_t source = 0;
    for (int64_t d = 1; d <= std::min(tensor.rank(), tiled.rank()); ++d)
      source += index.end()[-d] % tensor.sizes.end()[-d] * steps.end()[-d];
    tiled.values.push_back(tensor.values[source]);
  }
  return tiled;
}

Point Pattern::Usual() const {
  Point point = {.dtype = MainDType(sample),
                 .options = Dims(options.size(), 0),
                 .operand_dtypes = Dims(operands.size(), 0)};
  for (const Variable& variable : variables)
    point.variables.push_back(variable.usual);
  return point;
}

std::optional<Case> Pattern::At(const Point& point) const {
  Case c = sample;
  const std::vector<Integer> integers = IntegersOf(c);
  for (size_t i = 0; i < variables.size(); ++i) {
    const Variable& variable = variables[i];
    int64_t value = point.variables[i];
    if (const auto& cap = variable.cap) {
      value = std::min(
          value,
          std::max(point.variables[cap->variable] + cap->plus, variable.low));
    }
    for (const Variable::Use& use : variable.uses)
      *integers[use.position].value = value * use.times + use.plus;
  }
  const DType main = MainDType(sample);
  const auto originals = sample.tensors();
  const auto tensors = c.tensors();
  // All at once in the end, since `integers` point into the old ones.
  absl::InlinedVector<Tensor, 4> filled;
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Operand& operand = operands[i];
    DType& dtype = tensors[i]->dtype;
    if (point.operand_dtypes[i] > 0) {
      dtype = operand.other_dtypes[point.operand_dtypes[i] - 1];
    } else if (operand.contents != Contents::kIndices || dtype == main) {
      dtype = Following(dtype, main, point.dtype);
    }
    std::optional<Tensor> tensor =
        Filled(operand, *originals[i], *tensors[i],
               IndexRange(operand, integers, dtype), point.seed + i);
    if (!tensor) return std::nullopt;
    filled.push_back(*std::move(tensor));
  }
  for (size_t i = 0; i < tensors.size(); ++i)
    *tensors[i] = std::move(filled[i]);
  for (Argument& arg : c.args) {
    if (auto* dtype = std::get_if<DType>(&arg.value))
      *dtype = Following(*dtype, main, point.dtype);
  }
  for (size_t i = 0; i < options.size(); ++i) {
    if (point.options[i] > 0)
      c.Set(options[i].argument, options[i].others[point.options[i] - 1]);
  }
  return c;
}

}  // namespace opsieve
