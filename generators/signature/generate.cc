// Makes the cases of a signature.

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "generators/gen.h"
#include "generators/signature/draw_variable.h"
#include "generators/signature/signature.h"

namespace opsieve {
namespace {

using Kind = Signature::Kind;
using Role = Signature::Role;

// The sizes of a case share a budget, in which each of them counts once.
int64_t LargestFor(const Signature& signature, const std::string& name) {
  int most_uses = 1;
  for (const Signature::Argument& argument : signature.arguments) {
    int uses = 0;
    for (const Signature::Dim& dim : argument.dims) {
      uses += std::ranges::contains(dim.size.Leaves(), name, &Expression::name);
    }
    most_uses = std::max(most_uses, uses);
  }
  return std::llround(std::pow(kMaxSize, 1.0 / most_uses));
}

// Counting up from the lowest is the simplest.
std::vector<Number> DrawIndices(Gen& g, const Signature::Argument& argument,
                                int64_t count, Range range) {
  const auto scope = g.Scope(argument.name);
  const int64_t seed = g.Int("shuffle", 0, 65535);
  const auto low = static_cast<int64_t>(std::fmax(range.low, -0x1p61));
  const auto high = static_cast<int64_t>(std::fmin(range.high, 0x1p61));
  Random random(seed);
  std::vector<int64_t> indices;
  std::map<int64_t, int64_t> swapped;  // A shuffle of all the range, sparsely.
  for (int64_t i = 0; i < count; ++i) {
    const int64_t first = argument.distinct ? std::min(low + i, high) : low;
    const int64_t pick = seed == 0 ? first : random.Between(first, high);
    if (!argument.distinct) {
      indices.push_back(pick);
      continue;
    }
    const int64_t displaced = swapped.try_emplace(first, first).first->second;
    indices.push_back(std::exchange(
        swapped.try_emplace(pick, pick).first->second, displaced));
  }
  if (argument.sorted) std::ranges::sort(indices);
  return {indices.begin(), indices.end()};
}

void DrawRowGap(Gen& g, const std::string& name, Tensor& tensor) {
  const auto scope = g.Scope(name);
  if (tensor.rank() < 2 || g.domain().placed ||
      !OrAll(g.domain().For(name).layouts).contains(Layout::kGapped) ||
      tensor.strides != ContiguousStrides(tensor.sizes) || !g.Flip("row gap"))
    return;
  Dims padded = tensor.sizes;
  padded.back() += g.OneOf<int64_t>("gap", {1, 3, 8, padded.back()});
  tensor.strides = ContiguousStrides(padded);
}

std::optional<Tensor> DrawTensor(Gen& g, const Signature::Argument& argument,
                                 const Variables& variables) {
  const absl::StatusOr<Dims> sizes = SizesOf(argument, variables);
  if (!sizes.ok() ||
      !Validate(Tensor{.sizes = *sizes, .strides = Dims(sizes->size(), 0)})
           .ok())
    return std::nullopt;
  TensorSpec spec = {.mutated = argument.role != Role::kIn,
                     .layouts = argument.layouts};
  spec.dtype =
      !argument.dtypes.empty()    ? g.PickDType(argument.name, argument.dtypes)
      : argument.dtype_of.empty() ? g.dtype()
                                  : g.made().tensor(argument.dtype_of).dtype;
  const int64_t count = Product(*sizes);
  if (argument.range && count > 0) {
    const absl::StatusOr<Range> range =
        RangeOf(argument, *spec.dtype, variables);
    const double needed = argument.distinct ? static_cast<double>(count) : 1;
    if (!range.ok() || !(range->high - range->low >= needed - 1))
      return std::nullopt;
    spec.range = *range;
    if (argument.distinct || argument.sorted)
      spec.values = DrawIndices(g, argument, count, *range);
  }
  Tensor tensor = g.MakeTensor(argument.name, *sizes, std::move(spec));
  if (argument.rows) DrawRowGap(g, argument.name, tensor);
  if (argument.role == Role::kOut) {
    tensor.fill = {Regime::kUnwritten};
    tensor.overrides.clear();
    tensor.conj = tensor.neg = tensor.odd_bools = false;
  }
  if (!HasLayoutOf(argument, tensor)) return std::nullopt;
  return tensor;
}

bool DrawCase(Gen& g, const Signature& signature) {
  Variables variables;
  for (const Signature::Variable& variable : signature.variables) {
    if (variable.optional && !g.Given(variable.name)) continue;
    if (!DrawVariable(g, variable, LargestFor(signature, variable.name),
                      variables))
      return false;
  }
  for (const Signature::Argument& argument : signature.arguments) {
    Value value;
    if (argument.kind != Kind::kTensor) {
      if (variables.contains(argument.name)) value = variables[argument.name];
    } else if (!argument.optional || g.Given(argument.name)) {
      std::optional<Tensor> tensor = DrawTensor(g, argument, variables);
      if (!tensor) return false;
      value = *std::move(tensor);
    }
    g.Set(argument.name, std::move(value));
  }
  return true;
}

// The limits on a size that follow from those on the tensors that have it.
Limits LimitsOfSize(const Signature& signature, const std::string& name,
                    const Domain& domain) {
  Limits limits = {.size = domain.all.size, .multiple = domain.all.multiple};
  bool has_rank = false;
  for (const Signature::Argument& argument : signature.arguments) {
    const Limits& own = domain.For(argument.name);
    for (const Signature::Dim& dim : argument.dims) {
      if (!dim.size.IsVariable(name)) continue;
      limits.size = limits.size & own.size;
      limits.multiple = std::max(limits.multiple, own.multiple);
      if (&dim == &argument.dims.back())
        limits.last_multiple =
            std::max(limits.last_multiple, own.last_multiple);
      // General limits on the rank are about the main input, which is first.
      if (std::exchange(has_rank, true) && &own == &domain.all) continue;
      const int64_t others = std::ssize(argument.dims) - 1;
      limits.rank =
          limits.rank & Interval{own.rank.low - others, own.rank.high - others};
    }
  }
  return limits;
}

}  // namespace

void Signature::Generate(Gen& g) const {
  if (!DrawCase(g, *this)) g.Reject();
}

absl::Status Signature::Translate(Domain& domain) const {
  for (const auto& [name, limits] : domain.named) {
    if (FindArgument(name) == nullptr && FindVariable(name) == nullptr)
      return UserError("the signature has no argument or size \"", name, "\"");
  }
  for (const Variable& variable : variables) {
    if (!variable.is_size) continue;
    Limits limits = LimitsOfSize(*this, variable.name, domain);
    if (const auto own = domain.named.find(variable.name);
        own != domain.named.end()) {
      limits.size = limits.size & own->second.size;
      limits.multiple = std::max(limits.multiple, own->second.multiple);
    }
    const auto* pin = std::get_if<int64_t>(domain.Pin(variable.name));
    if (pin != nullptr && FindArgument(variable.name) == nullptr) {
      limits.size = limits.size & Interval{*pin, *pin};
      std::erase_if(domain.pins,
                    [&](const auto& p) { return p.name == variable.name; });
    }
    domain.named[variable.name] = limits;
  }
  return absl::OkStatus();
}

}  // namespace opsieve
