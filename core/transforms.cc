#include "core/transforms.h"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "core/fill.h"

namespace opsieve {
namespace {

// Zeroed. A large one takes memory only where it is touched.
std::shared_ptr<std::byte[]> NewStorage(size_t bytes) {
  if (bytes < size_t{1} << 22) return std::make_shared<std::byte[]>(bytes);
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(start),
          [bytes](std::byte* mapped) { munmap(mapped, bytes); }};
}

const Tensor* Owner(const Case& c, const Tensor& tensor) {
  return tensor.shares.empty() ? &tensor : c.Find<Tensor>(tensor.shares);
}

// Whether some element may hold another value than its recipe says.
bool IsOverwritten(const Case& c, const Tensor& tensor) {
  return MayOverlap(tensor) ||
         std::ranges::any_of(c.tensors(), [&](const Tensor* other) {
           return other != &tensor && Owner(c, *other) == Owner(c, tensor);
         });
}

Case SpelledIf(Case c,
               absl::FunctionRef<bool(const Case&, const Tensor&)> wanted) {
  // Every tensor is read before any is changed, since they may share storage.
  std::vector<std::pair<Tensor*, std::vector<Number>>> spelled;
  for (Tensor* tensor : c.tensors()) {
    if (tensor->fill.regime == Regime::kUnwritten || !wanted(c, *tensor))
      continue;
    const bool has_them = !tensor->values.empty() && !IsOverwritten(c, *tensor);
    spelled.emplace_back(
        tensor, has_them ? std::move(tensor->values) : Elements(c, *tensor));
  }
  for (auto& [tensor, values] : spelled) {
    tensor->values = std::move(values);
    tensor->overrides.clear();
    tensor->fill = {.range = tensor->fill.range};
  }
  return c;
}

}  // namespace

std::vector<Number> Elements(const Case& c, const Tensor& tensor) {
  if (!IsOverwritten(c, tensor)) return RecipeValues(tensor);
  std::vector<Tensor> writers;
  int64_t bytes = 0;
  for (const Tensor* other : c.tensors()) {
    if (Owner(c, *other) != Owner(c, tensor)) continue;
    Tensor& writer = writers.emplace_back(*other);
    writer.conj = writer.neg = writer.odd_bools = false;
    bytes = std::max(bytes, writer.extent() * Info(writer.dtype).bytes);
  }
  const auto storage =
      NewStorage(std::max(bytes, tensor.extent() * Info(tensor.dtype).bytes));
  for (const Tensor& writer : writers) WriteElements(writer, storage.get());
  return ReadElements(tensor, storage.get());
}

Case Spelled(Case c, int64_t max_numel) {
  return SpelledIf(std::move(c), [&](const Case&, const Tensor& tensor) {
    return tensor.numel() <= max_numel;
  });
}

Case WithPlainLayouts(Case c) {
  c = SpelledIf(std::move(c), IsOverwritten);
  for (Tensor* tensor : c.tensors()) {
    ApplyLayout(Layout::kContiguous, 0, *tensor);
    tensor->shares.clear();
    tensor->placement.reset();
  }
  c.out.layout = Layout::kContiguous;
  c.out.variant = 0;
  c.out.placement.reset();
  return c;
}

Case WithPlainBits(Case c) {
  for (Tensor* tensor : c.tensors()) {
    tensor->conj = tensor->neg = tensor->odd_bools = false;
  }
  return c;
}

Case Plain(Case c) { return WithPlainBits(WithPlainLayouts(std::move(c))); }

Case Widened(Case c) {
  for (Tensor* tensor : c.tensors()) {
    const DType wide = Widest(tensor->dtype);
    if (wide == tensor->dtype) continue;
    for (Override& override : tensor->overrides) {
      override.value = Cast(override.value, tensor->dtype);
    }
    if (!tensor->fill.dtype) tensor->fill.dtype = tensor->dtype;
    tensor->dtype = wide;
  }
  for (Argument& arg : c.args) {
    if (auto* dtype = std::get_if<DType>(&arg.value)) *dtype = Widest(*dtype);
  }
  return c;
}

Number MapParts(const Number& number, absl::FunctionRef<double(double)> map) {
  if (const auto* real = std::get_if<double>(&number)) return map(*real);
  if (const auto* complex = std::get_if<Complex>(&number)) {
    return Complex{map(complex->real()), map(complex->imag())};
  }
  return number;
}

Case MapInexact(Case c, absl::FunctionRef<double(double)> map) {
  c = SpelledIf(std::move(c), [](const Case&, const Tensor& tensor) {
    return IsInexact(tensor.dtype);
  });
  for (Tensor* tensor : c.tensors()) {
    for (Number& value : tensor->values) {
      if (auto* real = std::get_if<double>(&value)) {
        *real = map(*real);
      } else {
        value = MapParts(value, map);
      }
    }
  }
  return c;
}

void SetDType(DType dtype, Tensor& tensor) {
  tensor.dtype = dtype;
  tensor.fill.dtype.reset();
  for (Number& value : tensor.values) value = Cast(value, dtype);
  for (auto& [index, value] : tensor.overrides) value = Cast(value, dtype);
  tensor.conj &= IsComplex(dtype);
  tensor.neg &= IsInexact(dtype);
  tensor.requires_grad &= IsInexact(dtype);
  tensor.odd_bools &= dtype == DType::kBool;
}

Case Retyped(Case c, DType dtype) {
  for (Tensor* tensor : c.tensors()) {
    if (!tensor->is_index()) SetDType(dtype, *tensor);
  }
  for (Argument& arg : c.args) {
    if (std::holds_alternative<DType>(arg.value)) arg.value = dtype;
  }
  return c;
}

Tensor Narrowed(const Tensor& tensor, const std::vector<Number>& values,
                int64_t dim, int64_t start, int64_t length) {
  Tensor part = tensor;
  part.sizes[dim] = length;
  part.values.clear();
  part.overrides.clear();
  part.shares.clear();
  ApplyLayout(Layout::kContiguous, 0, part);
  const Dims steps = ContiguousStrides(tensor.sizes);
  ForEachElement(
      part.sizes, steps, steps,
      [&](uint64_t position, uint64_t) {
        part.values.push_back(values[position]);
      },
      start * steps[dim]);
  return part;
}

}  // namespace opsieve
