// index_put, with a vector of integers for each of the first dims. The vector
// for the batch dim says which component each pick is in.

#include <algorithm>
#include <vector>

#include "core/transforms.h"
#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"

namespace opsieve::jagged {
namespace {

Tensor IndexVector(const Dims& indices) {
  Tensor tensor = Tensor::Contiguous(DType::kInt64, {std::ssize(indices)});
  tensor.values.assign(indices.begin(), indices.end());
  // A range tells the shrinker that these values are not free to change.
  tensor.fill.range = {-kMaxNumel, kMaxNumel};
  return tensor;
}

// The coordinates of a pick in `component`. Empty if that has no element.
Dims DrawPick(const Tensor& self, int64_t component, int64_t dims,
              Choices& choices) {
  Dims sizes = NestedSizes(self);
  sizes[self.jagged->ragged_dim] = Lengths(*self.jagged)[component];
  Dims pick = {component};
  for (int64_t dim = 1; dim < dims; ++dim) {
    if (sizes[dim] == 0) return {};
    pick.push_back(choices.Int("index", {0, sizes[dim] - 1}));
  }
  return pick;
}

// Often one in each component, in order.
std::vector<Dims> DrawPicks(const Case& c, int64_t dims, Choices& choices) {
  const Tensor& self = c.tensor("self");
  const int64_t batch = NestedSizes(self)[0];
  const bool scattered = choices.Flip("scattered", 0.5);
  const int64_t count = scattered ? choices.Int("picks", {0, 6, 1}) : batch;
  std::vector<Dims> picks;
  for (int64_t i = 0; i < count; ++i) {
    const Dims pick =
        DrawPick(self, scattered ? choices.Int("component", {0, batch - 1}) : i,
                 dims, choices);
    // Unless values accumulate, an element that is written twice is undefined.
    if (!pick.empty() &&
        (c.Get("accumulate", false) || !std::ranges::contains(picks, pick)))
      picks.push_back(pick);
  }
  return picks;
}

void DrawIndices(Case& c, int64_t dims, Choices& choices) {
  const Tensor& self = c.tensor("self");
  const Dims lengths = Lengths(*self.jagged);
  const int64_t ragged_dim = self.jagged->ragged_dim;
  std::vector<Dims> picks = DrawPicks(c, dims, choices);
  if (!picks.empty() && ragged_dim < dims && choices.Flip("stray", 0.15))
    picks.back()[ragged_dim] = lengths[picks.back()[0]];
  Tensors indices;
  for (int64_t dim = 0; dim < dims; ++dim) {
    const bool from_end = choices.Flip("from the end", 0.1);
    Dims vector;
    for (const Dims& pick : picks) {
      const int64_t size =
          dim == ragged_dim ? lengths[pick[0]] : NestedSizes(self)[dim];
      vector.push_back(pick[dim] - (from_end && pick[dim] < size ? size : 0));
    }
    indices.emplace_back(IndexVector(vector));
  }
  c.Set("indices", indices);
}

bool FitIndexPut(Case& c, Choices& choices) {
  // The dense subscripts are replaced, and with them any rule that they break.
  if (c.expect.kind != Expect::kResult || !FitSelf(c, choices)) return false;
  Dims sizes = NestedSizes(c.tensor("self"));
  sizes[c.tensor("self").jagged->ragged_dim] = 1;
  const int64_t dims = choices.Int("indexed dims", {1, std::ssize(sizes)});
  DrawIndices(c, dims, choices);
  // What is picked has one dim for the picks, and those that are not indexed.
  sizes.erase(sizes.begin(), sizes.begin() + dims - 1);
  sizes[0] = c.Find<Tensors>("indices")->front()->numel();
  const int64_t kept = choices.Int("values rank", {0, std::ssize(sizes)});
  Resize(Dims(sizes.end() - kept, sizes.end()), choices,
         *MutableTensor(c, "values"));
  return true;
}

// The vectors of indices, or none if the subscripts have another form.
std::vector<Dims> IndexVectors(const Case& c) {
  std::vector<Dims> vectors;
  const Tensors& indices = *c.Find<Tensors>("indices");
  for (const std::optional<Tensor>& index : indices) {
    if (!index || !kIntegers.contains(index->dtype) || index->rank() != 1 ||
        index->sizes != indices[0]->sizes)
      return {};
    Dims& vector = vectors.emplace_back();
    for (const Number& value : Elements(c, *index))
      vector.push_back(std::get<int64_t>(value));
  }
  const int64_t batch = NestedSizes(*FirstJagged(c))[0];
  for (size_t i = 0; !vectors.empty() && i < vectors[0].size(); ++i) {
    int64_t& component = vectors[0][i];
    if (component < -batch || component >= batch) return {};
    if (component < 0) component += batch;
  }
  return vectors;
}

std::string_view BrokenIndexPut(const Case& c) {
  const Tensor& self = *FirstJagged(c);
  const int64_t ragged_dim = self.jagged->ragged_dim;
  const std::vector<Dims> vectors = IndexVectors(c);
  if (ragged_dim >= std::ssize(vectors)) {
    const Tensor& values = c.tensor("values");
    const int64_t dim = ragged_dim - NestedRank(self) + values.rank();
    return dim >= 0 && values.sizes[dim] != 1 ? kRaggedDim : "";
  }
  const Dims lengths = Lengths(*self.jagged);
  for (size_t i = 0; i < vectors[0].size(); ++i) {
    const int64_t length = lengths[vectors[0][i]];
    if (vectors[ragged_dim][i] < -length || vectors[ragged_dim][i] >= length)
      return kIndexPastComponent;
  }
  return "";
}

Plan PlanIndexPut(const Case& c) {
  const std::vector<Dims> vectors = IndexVectors(c);
  const Tensor& values = c.tensor("values");
  if (vectors.empty() || values.jagged) return {};
  const bool one_for_each_pick =
      values.rank() == NestedRank(c.tensor("self")) - std::ssize(vectors) + 1 &&
      values.rank() > 0 && values.sizes[0] == std::ssize(vectors[0]);
  const std::vector<Number> elements = Elements(c, values);
  const auto tensors = c.tensors();
  const size_t values_at =
      std::ranges::find(tensors, &values) - tensors.begin();
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) {
    Dims own;
    for (int64_t i = 0; i < std::ssize(vectors[0]); ++i) {
      if (vectors[0][i] == part.entry) own.push_back(i);
    }
    Tensors indices = {IndexVector(Dims(own.size(), 0))};
    for (const Dims& vector : std::span(vectors).subspan(1)) {
      Dims picked;
      for (const int64_t i : own) picked.push_back(vector[i]);
      indices.emplace_back(IndexVector(picked));
    }
    part.call.Set("indices", indices);
    if (one_for_each_pick)
      part.SetTensor(values_at, "values", TakeRows(values, elements, 0, own));
  }
  return plan;
}

const Family kIndexPutFamily([] {
  DefineKind({"index_put"}, {FitIndexPut, BrokenIndexPut, PlanIndexPut});
});

}  // namespace
}  // namespace opsieve::jagged
