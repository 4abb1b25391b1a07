#include "generators/declarations.h"

#include <algorithm>
#include <utility>

namespace opsieve {

Accuracy SumOfProducts(int degree, Terms terms, Magnitude magnitude) {
  if (!magnitude)
    magnitude = [](const ScaleInputs& in) { return OnAbsolute(in.output); };
  return {.kind = AccuracyClass::kAccumulated,
          .degree = degree,
          .magnitude = std::move(magnitude),
          .terms = std::move(terms),
          .combines_infinities = degree > 1};
}

Accuracy Smooth(int degree, Magnitude magnitude, Terms terms) {
  return {AccuracyClass::kSmooth, degree, std::move(magnitude),
          std::move(terms)};
}

Accuracy Stepwise(Accuracy accuracy) {
  accuracy.narrow_intermediates = true;
  return accuracy;
}

Magnitude AsLargeAs(std::string argument) {
  return [argument = std::move(argument)](const ScaleInputs&) {
    return Abs(Arg(argument));
  };
}

std::vector<bool> ReducedDims(const Case& c, std::string_view tensor,
                              std::string_view dim) {
  Dims dims = c.Get(dim, Dims());
  if (const auto* one = c.Find<int64_t>(dim)) dims = {*one};
  const int64_t rank = c.tensor(tensor).rank();
  std::vector<bool> reduced(rank, dims.empty());
  for (const int64_t d : dims) {
    if (-rank <= d && d < rank) reduced[d < 0 ? d + rank : d] = true;
  }
  return reduced;
}

int64_t ReducedCount(const Case& c, std::string_view tensor,
                     std::string_view dim) {
  const std::vector<bool> reduced = ReducedDims(c, tensor, dim);
  int64_t count = 1;
  for (size_t d = 0; d < reduced.size(); ++d) {
    if (reduced[d]) count *= c.tensor(tensor).sizes[d];
  }
  return count;
}

std::vector<Slicing> Pointwise(const Case& c) {
  std::vector<Slicing> slicings;
  for (const auto& [name, value] : c.args) {
    const auto* tensor = std::get_if<Tensor>(&value);
    for (int64_t back = 1; tensor && back <= tensor->rank(); ++back) {
      if (std::ssize(slicings) < back)
        slicings.push_back({.result_dim = -back});
      slicings[back - 1].arguments.emplace_back(name, -back);
    }
  }
  return slicings;
}

std::vector<Slicing> AcrossOtherDims(const Case& c) {
  std::vector<Slicing> slicings;
  int64_t result_dim = 0;
  int64_t dim = 0;
  for (const bool reduced : ReducedDims(c)) {
    if (!reduced) slicings.push_back({{{"self", dim}}, result_dim});
    result_dim += !reduced || c.Get("keepdim", true);
    ++dim;
  }
  return slicings;
}

Slicings Batched(std::vector<std::string> arguments, int64_t rank) {
  return [arguments = std::move(arguments),
          rank](const Case& c) -> std::vector<Slicing> {
    if (c.tensor(arguments[0]).rank() < rank) return {};
    Slicing slicing;
    for (const std::string& name : arguments)
      slicing.arguments.emplace_back(name, 0);
    return {slicing};
  };
}

}  // namespace opsieve
