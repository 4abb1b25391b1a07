// Padding to dense, and back. These have no dense form, so they are defined
// here.

#include <algorithm>

#include "generators/gen.h"
#include "generators/jagged/forms.h"
#include "generators/jagged/operators.h"

namespace opsieve::jagged {
namespace {

constexpr ShapeSpec kNestedShape = {.min_rank = 2, .max_rank = kHighestRank};

void ToPadded(Gen& g) {
  g.Input("self", g.Shape("self", kNestedShape));
  // The schema takes a float, which holds no integer past 2^53.
  g.Set("padding", IsInexact(g.dtype())
                       ? AsDouble(g.Scalar("padding", Info(g.dtype()).part, 0))
                       : static_cast<double>(g.Int(
                             "padding", 0, g.dtype() == DType::kBool ? 1 : 9)));
  g.Set("output_size", None());
}

bool FitToPadded(Case& c, Choices& choices) {
  if (!FitSelf(c, choices)) return false;
  if (!choices.Flip("output size", 0.5)) return true;
  const Tensor& self = c.tensor("self");
  Dims sizes = NestedSizes(self);
  sizes[self.jagged->ragged_dim] += choices.Int("longer", {0, 3});
  if (choices.Flip("larger", 0.15))
    ++sizes[choices.Int("dim", {1, self.rank(), 1})];
  c.Set("output_size", sizes);
  return true;
}

Plan PlanToPadded(const Case& c) {
  const Dims least = NestedSizes(c.tensor("self"));
  const Dims sizes = c.Get("output_size", least);
  if (!std::ranges::equal(least, sizes, std::less_equal()) ||
      sizes[0] != least[0])
    return {};
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) {
    part.Recast("constant_pad_nd", "self");
    Dims pad;
    for (size_t dim = sizes.size(); dim-- > 1;) {
      pad.insert(pad.end(),
                 {0, sizes[dim] - part.call.tensor("self").sizes[dim]});
    }
    part.call.Set("pad", pad);
    part.call.Set("value", c.Get("padding", 0.0));
  }
  return plan;
}

// The example's values are not read.
void FromPadded(Gen& g) {
  const Dims sizes = g.Input("padded", g.Shape("padded", kNestedShape)).sizes;
  g.Set("nt_example", Tensor::Contiguous(g.dtype(), sizes));
}

bool FitFromPadded(Case& c, Choices& choices) {
  Tensor& example = *MutableTensor(c, "nt_example");
  if (c.expect.kind != Expect::kResult || !MakeJagged(&example, choices))
    return false;
  Dims sizes = NestedSizes(example);
  sizes[example.jagged->ragged_dim] += choices.Int("longer", {0, 3});
  Resize(sizes, choices, *MutableTensor(c, "padded"));
  return true;
}

Plan PlanFromPadded(const Case& c) {
  const Tensor& example = c.tensor("nt_example");
  if (!HasBatch(c, "padded")) return {};
  const int64_t ragged_dim = example.jagged->ragged_dim;
  Dims sizes = c.tensor("padded").sizes;
  sizes[ragged_dim] = NestedSizes(example)[ragged_dim];
  if (sizes != NestedSizes(example)) return {};
  const Dims lengths = Lengths(*example.jagged);
  Plan plan = EachComponent(c);
  for (Part& part : plan.parts) {
    part.Recast("narrow", "padded");
    part.call.Set("dim", ragged_dim);
    part.call.Set("start", int64_t{0});
    part.call.Set("length", lengths[part.entry]);
  }
  return plan;
}

const Family kPaddingFamily([] {
  const char* from_padded = "_nested_from_padded_and_nested_example";
  Define("to_padded_tensor", kAllDTypes, ToPadded, {});
  Define(from_padded, kAllDTypes, FromPadded, {.may_alias = true});
  DefineKind({"to_padded_tensor"}, {FitToPadded, nullptr, PlanToPadded});
  DefineKind({from_padded},
             {FitFromPadded, nullptr, PlanFromPadded, "nt_example"});
});

}  // namespace
}  // namespace opsieve::jagged
