#include "properties/jagged/dense_fault.h"

#include <algorithm>
#include <utility>

#include "core/transforms.h"
#include "properties/checks.h"

namespace opsieve::jagged {
namespace {

Outcome RunDense(Trial& whole, const Case& call) {
  return whole.RunReference(whole.ReferenceCall(call), /*wide=*/false);
}

bool Misses(Trial& whole, const Case& call, const Outcome& outcome) {
  return outcome.returned() &&
         CheckAgreement(Replay(whole, call).With(outcome));
}

// The packed values in their own layout, as a batch of one if `rank` asks.
Tensor AllRows(const Case& c, const Tensor& jagged, int64_t rank) {
  Tensor tensor = jagged;
  tensor.values = Elements(c, jagged);
  tensor.overrides.clear();
  tensor.shares.clear();
  tensor.jagged.reset();
  if (rank > tensor.rank()) {
    tensor.strides.insert(tensor.strides.begin(), tensor.extent());
    tensor.sizes.insert(tensor.sizes.begin(), 1);
  }
  return tensor;
}

// The part's call on all rows. For a pointwise one, PyTorch also repeats the
// entries of a dense batch along them.
Case OnAllRows(const Case& c, const Part& part, bool pointwise) {
  const Tensor& first = *FirstJagged(c);
  const int64_t dim = first.jagged->ragged_dim;
  Case call = part.call;
  for (auto& [name, value] : call.args) {
    auto* tensor = std::get_if<Tensor>(&value);
    const auto source = part.sources.find(name);
    if (tensor == nullptr || source == part.sources.end()) continue;
    const std::string& from = source->second.argument;
    if (c.tensor(from).jagged) {
      *tensor = AllRows(c, c.tensor(from), tensor->rank());
    } else if (pointwise && HasBatch(c, from) && tensor->sizes[dim] == 1) {
      *tensor = TakeRows(*tensor, Elements(call, *tensor), dim,
                         Dims(first.sizes[dim - 1], 0))
                    .tensor;
    }
    tensor->requires_grad = false;
  }
  return call;
}

// One component's rows of a pointwise result on all rows.
Outcome Cut(Outcome outcome, const Jagged& jagged, int64_t component) {
  const int64_t dim = jagged.ragged_dim;
  for (Array& array : outcome.results) {
    if (array.numel() > 0) {
      array.data += jagged.offsets[component] * array.strides[dim] *
                    Info(array.dtype).bytes;
    }
    array.sizes[dim] = Lengths(jagged)[component];
  }
  return outcome;
}

}  // namespace

void RunDenseOnHoles(Trial& whole, Reference& reference) {
  const Case& c = whole.c();
  if (!KindOf(whole).pointwise || reference.parts().empty() ||
      FirstJagged(c)->jagged->lengths.empty())
    return;
  RunDense(whole,
           OnAllRows(c, reference.parts().front().part, /*pointwise=*/true));
}

bool DenseRefusesLayout(Trial& whole, Reference& reference) {
  return std::ranges::any_of(reference.parts(), [&](const PartTrial& part) {
    Case call = part.part.call;
    const Tensor* packed = whole.c().Find<Tensor>("self");
    Tensor* self = MutableTensor(call, "self");
    if (!packed || !self || self->rank() != packed->rank() + 1) return false;
    std::ranges::copy(packed->strides, self->strides.begin() + 1);
    const Outcome outcome = RunDense(whole, call);
    return !outcome.returned() &&
           FirstLine(outcome.message) == FirstLine(whole.tested().message);
  });
}

bool DenseIsWrong(Trial& whole, const Part& part) {
  if (Misses(whole, part.call, RunDense(whole, part.call))) return true;
  const Case& c = whole.c();
  const bool pointwise = KindOf(whole).pointwise;
  const Case call = OnAllRows(c, part, pointwise);
  Outcome outcome = RunDense(whole, call);
  // An exact operator is its own reference, so only the part can show it wrong.
  if (pointwise && KindOf(whole).BrokenRule(c).empty()) {
    return Misses(whole, part.call,
                  Cut(std::move(outcome), *FirstJagged(c)->jagged, part.entry));
  }
  return Misses(whole, call, outcome);
}

}  // namespace opsieve::jagged
