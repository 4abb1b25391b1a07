#include "engine/triage/jagged_edits.h"

#include <algorithm>
#include <numeric>

#include "core/jagged.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

// A component of an edited case, made of the rows of an old one. They come
// round again if there are too few.
struct Component {
  int64_t source = 0;
  int64_t length = 0;
  int64_t hole = 0;  // The rows after it.
  int64_t skipped = 0;
};

struct Structure {
  std::vector<Component> components;
  bool holes = false;
  int64_t leading_hole = 0;
  bool cached_lengths = false;
};

Structure StructureOf(const Tensor& tensor) {
  const Jagged& jagged = *tensor.jagged;
  Structure structure = {.holes = !jagged.lengths.empty(),
                         .leading_hole = jagged.offsets[0],
                         .cached_lengths = jagged.cached_lengths};
  const Dims lengths = Lengths(jagged);
  for (int64_t i = 0; i < std::ssize(lengths); ++i) {
    const int64_t end = i + 1 < std::ssize(lengths)
                            ? jagged.offsets[i + 1]
                            : tensor.sizes[jagged.ragged_dim - 1];
    structure.components.push_back(
        {i, lengths[i], end - jagged.offsets[i] - lengths[i]});
  }
  return structure;
}

// Keeps the recipe where there are no rows to take.
Tensor WithRows(const Case& c, const Tensor& old, int64_t dim, Dims rows) {
  Tensor tensor = old;
  if (old.numel() == 0) {
    tensor.sizes[dim] = std::ssize(rows);
    tensor.fill.regime = Regime::kUniform;
  } else {
    for (int64_t& row : rows) row %= old.sizes[dim];
    tensor = TakeRows(old, Elements(c, old), dim, rows).tensor;
  }
  ApplyLayout(Layout::kContiguous, 0, tensor);
  if (const Layout layout = Classify(old); !kAliasedLayouts.contains(layout))
    ApplyLayout(layout, 0, tensor);
  return tensor;
}

Tensor Restructured(const Case& c, const Tensor& old, const Structure& to) {
  Jagged jagged = {.ragged_dim = old.jagged->ragged_dim,
                   .cached_lengths = to.cached_lengths};
  Dims rows(to.holes ? to.leading_hole : 0);
  std::iota(rows.begin(), rows.end(), 0);
  for (const auto& [source, length, hole, skipped] : to.components) {
    jagged.offsets.push_back(std::ssize(rows));
    if (to.holes) jagged.lengths.push_back(length);
    const int64_t start = old.jagged->offsets[source] + skipped;
    for (int64_t i = 0; i < length + (to.holes ? hole : 0); ++i)
      rows.push_back(start + i);
  }
  jagged.offsets.push_back(std::ssize(rows));
  Tensor tensor = WithRows(c, old, jagged.ragged_dim - 1, std::move(rows));
  tensor.jagged = std::move(jagged);
  return tensor;
}

Case Edited(const Case& c, absl::FunctionRef<void(Structure&)> edit) {
  const Jagged& first = *FirstJagged(c)->jagged;
  Structure to = StructureOf(*FirstJagged(c));
  edit(to);
  Dims sources;
  for (const Component& component : to.components)
    sources.push_back(component.source);
  Case edited = c;
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    const Tensor& old = *c.tensors()[i];
    if (HasBatch(c, names[i])) {
      *edited.tensors()[i] = WithRows(c, old, 0, sources);
    } else if (old.jagged && old.jagged->offsets == first.offsets) {
      *edited.tensors()[i] = Restructured(c, old, to);
    }
  }
  // A list of sizes starts with the batch's.
  for (const char* name : {"size", "shape", "output_size"}) {
    Dims sizes = c.Get(name, Dims());
    if (sizes.empty() || sizes[0] != std::ssize(first.offsets) - 1) continue;
    sizes[0] = std::ssize(sources);
    edited.Set(name, sizes);
  }
  return edited;
}

// Swaps two dims, and leaves the elements where they are in storage.
void Transpose(const Case& c, const Tensor& old, int64_t a, int64_t b,
               Tensor& tensor) {
  const std::vector<Number> values = Elements(c, old);
  Dims steps = ContiguousStrides(old.sizes);
  for (Dims* dims : {&steps, &tensor.sizes, &tensor.strides})
    std::swap((*dims)[a], (*dims)[b]);
  tensor.overrides.clear();
  tensor.values.clear();
  ForEachElement(tensor.sizes, steps, steps, [&](uint64_t position, uint64_t) {
    tensor.values.push_back(values[position]);
  });
}

// The ragged dim changes places with `to` in the tensors that have both, and in
// "dim".
Case WithRaggedDim(const Case& c, int64_t to) {
  const int64_t from = FirstJagged(c)->jagged->ragged_dim;
  const int64_t rank = NestedRank(*FirstJagged(c));
  const auto moved = [&](int64_t dim) {
    const int64_t front = dim < 0 ? dim + rank : dim;
    return front == from ? to : front == to ? from : dim;
  };
  Case edited = c;
  for (size_t i = 0; i < c.tensors().size(); ++i) {
    Tensor* tensor = edited.tensors()[i];
    const int64_t dropped = rank - tensor->rank();
    if (dropped < 0 || dropped > std::min(from, to)) continue;
    Transpose(c, *c.tensors()[i], from - dropped, to - dropped, *tensor);
    if (tensor->jagged)
      tensor->jagged->ragged_dim = moved(tensor->jagged->ragged_dim);
  }
  if (const auto* dim = c.Find<int64_t>("dim")) edited.Set("dim", moved(*dim));
  if (Dims dims = c.Get("dim", Dims()); !dims.empty()) {
    std::ranges::transform(dims, dims.begin(), moved);
    edited.Set("dim", dims);
  }
  return edited;
}

void FillHoles(Structure& s) { s.holes = false; }
void ToggleCache(Structure& s) { s.cached_lengths = !s.cached_lengths; }
void FillEmptyComponents(Structure& s) {
  for (Component& component : s.components)
    component.length = std::max<int64_t>(component.length, 1);
}
void EvenOut(Structure& s) {
  const int64_t longest =
      std::ranges::max(s.components, {}, &Component::length).length;
  for (Component& component : s.components) component.length = longest;
}

}  // namespace

std::vector<Case> SimplerStructures(const Case& c) {
  if (FirstJagged(c) == nullptr) return {};
  const Structure now = StructureOf(*FirstJagged(c));
  const int64_t count = std::ssize(now.components);
  std::vector<Case> all;
  const auto add = [&](absl::FunctionRef<void(Structure&)> edit) {
    all.push_back(Edited(c, edit));
  };
  if (now.holes) add(FillHoles);
  if (now.cached_lengths) add(ToggleCache);
  if (now.leading_hole > 0) add([](Structure& s) { s.leading_hole /= 2; });
  // Each candidate is a copy of the case, so a large batch loses eighths.
  const int64_t block = (count + 7) / 8;
  for (int64_t i = 0; count > 1 && i < count; i += block) {
    add([&](Structure& s) {
      s.components.erase(s.components.begin() + i,
                         s.components.begin() + std::min(i + block, count));
    });
  }
  for (int64_t i = 0; block == 1 && i < count; ++i) {
    const auto [source, length, hole, skipped] = now.components[i];
    if (hole > 0) add([&](Structure& s) { s.components[i].hole /= 2; });
    // An empty component is not simpler, but more unusual.
    for (const int64_t cut : {length / 2, int64_t{1}}) {
      if (length < 2) continue;
      add([&](Structure& s) { s.components[i].length -= cut; });
      add([&](Structure& s) {
        s.components[i] = {i, length - cut, hole, cut};
      });
    }
  }
  if (FirstJagged(c)->jagged->ragged_dim > 1)
    all.push_back(WithRaggedDim(c, 1));
  return all;
}

std::vector<Case> OtherStructures(const Case& c) {
  if (FirstJagged(c) == nullptr) return {};
  std::vector<Case> all = {Edited(c, FillHoles), Edited(c, ToggleCache),
                           Edited(c, EvenOut)};
  for (int64_t dim = 1; dim <= FirstJagged(c)->rank(); ++dim)
    all.push_back(WithRaggedDim(c, dim));
  for (const int64_t n : {1, 0, 2, 3, 5}) {
    all.push_back(Edited(c, [&](Structure& s) {
      s.holes = true;
      s.leading_hole = 0;
      for (Component& component : s.components) component.hole = n;
    }));
    all.push_back(Edited(c, [&](Structure& s) { s.components[0].length = n; }));
    all.push_back(
        Edited(c, [&](Structure& s) { s.components.push_back({0, n}); }));
  }
  std::ranges::move(SimplerStructures(c), std::back_inserter(all));
  return all;
}

std::vector<std::pair<const char*, Case>> OrdinaryStructures(const Case& c) {
  if (FirstJagged(c) == nullptr) return {};
  const Jagged& jagged = *FirstJagged(c)->jagged;
  std::vector<std::pair<const char*, Case>> all;
  if (!jagged.lengths.empty()) all.emplace_back("holes", Edited(c, FillHoles));
  if (jagged.ragged_dim > 1)
    all.emplace_back("transposed", WithRaggedDim(c, 1));
  all.emplace_back(
      jagged.cached_lengths ? "cached lengths" : "no cached lengths",
      Edited(c, ToggleCache));
  if (std::ranges::min(Lengths(jagged)) == 0)
    all.emplace_back("empty component", Edited(c, FillEmptyComponents));
  return all;
}

}  // namespace opsieve
