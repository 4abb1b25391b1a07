#include "core/jagged_parts.h"

#include <numeric>
#include <utility>

#include "core/transforms.h"

namespace opsieve::jagged {
namespace {

Taken Whole(const Tensor& tensor) {
  Taken taken = {tensor, Dims(tensor.numel())};
  std::iota(taken.positions.begin(), taken.positions.end(), 0);
  return taken;
}

// The call with no data in its tensors, so that it is cheap to copy.
Case Skeleton(const Case& c) {
  Case skeleton = {.op = c.op, .args = c.args, .expect = c.expect};
  for (Tensor* tensor : skeleton.tensors()) *tensor = {};
  return skeleton;
}

// A part for each of `entries`, or no plan if the batches differ.
Plan PartsFor(const Case& c, DimsView entries) {
  const size_t offsets = FirstJagged(c)->jagged->offsets.size();
  const Case skeleton = Skeleton(c);
  Plan plan;
  for (const int64_t entry : entries)
    plan.parts.push_back({.call = skeleton, .entry = entry});
  const std::vector<std::string> names = c.TensorNames();
  for (size_t i = 0; i < names.size(); ++i) {
    const Tensor& tensor = *c.tensors()[i];
    const std::optional<Jagged>& jagged = tensor.jagged;
    if (jagged && jagged->offsets.size() != offsets) return {};
    const bool is_cut = jagged || HasBatch(c, names[i]);
    const std::vector<Number> values =
        is_cut ? Elements(c, tensor) : std::vector<Number>();
    const auto take = [&](int64_t entry) {
      if (jagged) {
        return BatchOfOne(
            tensor, values,
            entry == kWhole ? RowsOf(*jagged) : RowsOf(*jagged, entry));
      }
      return is_cut && entry != kWhole
                 ? TakeRows(tensor, values, 0, Dims{entry})
                 : Whole(tensor);
    };
    for (Part& part : plan.parts) part.SetTensor(i, names[i], take(part.entry));
  }
  return plan;
}

}  // namespace

void Part::SetTensor(size_t i, std::string_view name, Taken taken) {
  taken.tensor.shares.clear();
  *call.tensors()[i] = std::move(taken.tensor);
  sources[std::string(name)] = {std::string(name), std::move(taken.positions)};
}

void Part::Recast(std::string_view op, std::string_view argument) {
  call.op = absl::StrCat("aten::", op);
  call.args = {{"self", call.tensor(argument)}};
  sources = {{"self", sources.find(argument)->second}};
}

Taken BatchOfOne(const Tensor& tensor, std::span<const Number> values,
                 DimsView rows) {
  Taken taken = TakeRows(tensor, values, tensor.jagged->ragged_dim - 1, rows);
  taken.tensor.sizes.insert(taken.tensor.sizes.begin(), 1);
  taken.tensor.strides = ContiguousStrides(taken.tensor.sizes);
  return taken;
}

Plan EachComponent(const Case& c) {
  Dims entries(FirstJagged(c)->jagged->offsets.size() - 1);
  std::iota(entries.begin(), entries.end(), 0);
  return PartsFor(c, entries);
}

Plan Joined(const Case& c) { return PartsFor(c, Dims{kWhole}); }

Tensor* MutableTensor(Case& c, std::string_view name) {
  const size_t position = c.Position(name);
  return position < c.args.size() ? std::get_if<Tensor>(&c.args[position].value)
                                  : nullptr;
}

}  // namespace opsieve::jagged
