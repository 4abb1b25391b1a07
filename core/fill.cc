#include "core/fill.h"

#include <cstring>
#include <memory>

#include "core/elements.h"
#include "core/layout.h"
#include "core/made_values.h"
#include "core/recording.h"
#include "core/vectorized.h"

namespace opsieve {
namespace {

using elements::WithType;

void WriteRecorded(const Tensor& tensor, DimsView strides, std::byte* first) {
  const Recording& recording = *tensor.fill.recording;
  const std::string_view file = recording.Bytes();
  const DType stored = recording.dtype;
  const DType made = tensor.fill.dtype.value_or(stored);
  const size_t stored_bytes = Info(stored).bytes;
  const size_t bytes = Info(tensor.dtype).bytes;
  const uint64_t count = file.size() / stored_bytes;
  const auto* data = reinterpret_cast<const std::byte*>(file.data());
  const auto write = [&](uint64_t position, uint64_t at) {
    std::byte* to = first + position * bytes;
    if (count == 0) return Store(tensor.dtype, false, to);
    // A tensor that has been made larger starts again.
    const std::byte* from =
        data + (at < count ? at : at % count) * stored_bytes;
    if (stored == tensor.dtype && made == stored) {
      std::memcpy(to, from, bytes);
    } else {
      const Number value = Load(stored, from);
      Store(tensor.dtype, made == stored ? value : Cast(value, made), to);
    }
  };
  ForEachElement(tensor.sizes, strides, recording.StepsFor(tensor), write, 0,
                 recording.start);
}

template <typename Part>
void WriteRegime(const Tensor& tensor, DimsView strides, std::byte* first) {
  const std::shared_ptr<const Part[]> values = MadeValues<Part>(tensor);
  const Dims steps = ContiguousStrides(tensor.sizes);
  const int parts = IsComplex(tensor.dtype) ? 2 : 1;
  Dims part_strides(strides.begin(), strides.end());
  for (int64_t& stride : part_strides) stride *= parts;
  WithType(tensor.dtype, [&, from = values.get()]<typename T>(T) {
    for (int part = 0; part < parts; ++part) {
      Vectorized([&, from, first] {
        ForEachElement(
            tensor.sizes, part_strides, steps,
            [=](uint64_t at, uint64_t i) {
              elements::Write<T>(from[i], first, at);
            },
            part, part * tensor.numel());
      });
    }
  });
}

// Right only if no override shares its address with another element.
void WriteRecipe(const Tensor& tensor, DimsView strides, std::byte* first) {
  if (tensor.fill.recording) {
    WriteRecorded(tensor, strides, first);
  } else if (IsInexact(tensor.fill.dtype.value_or(tensor.dtype))) {
    WriteRegime<double>(tensor, strides, first);
  } else {
    WriteRegime<int64_t>(tensor, strides, first);
  }
  for (const auto& [index, value] : tensor.overrides) {
    Store(tensor.dtype, value,
          first + Dot(index, strides) * Info(tensor.dtype).bytes);
  }
}

void WriteValues(const Tensor& tensor, const std::vector<Number>& values,
                 std::byte* first) {
  const bool is_complex = IsComplex(tensor.dtype);
  const Dims steps = ContiguousStrides(tensor.sizes);
  WithType(tensor.dtype, [&, from = values.data()]<typename T>(T) {
    ForEachElement(tensor.sizes, tensor.strides, steps,
                   [=](uint64_t at, uint64_t i) {
                     elements::WriteNumber<T>(is_complex, from[i], first, at);
                   });
  });
  if (!tensor.odd_bools || tensor.dtype != DType::kBool) return;
  ForEachElement(tensor.sizes, tensor.strides, steps,
                 [=](uint64_t at, uint64_t i) {
                   if (first[at] != std::byte{0})
                     first[at] = static_cast<std::byte>(2 + i * 126 % 254);
                 });
}

// What a lazily conjugated or negated view turns back into the tensor's values.
std::vector<Number> StoredValues(const Tensor& tensor) {
  std::vector<Number> values = RecipeValues(tensor);
  if (!tensor.conj && !tensor.neg) return values;
  for (Number& value : values) {
    const Complex stored =
        tensor.conj ? std::conj(AsComplex(value)) : AsComplex(value);
    value = tensor.neg ? -stored : stored;
  }
  return values;
}

std::vector<Number> ReadValues(const Tensor& tensor, DimsView strides,
                               const std::byte* first) {
  std::vector<Number> values(tensor.numel());
  const bool is_complex = IsComplex(tensor.dtype);
  WithType(tensor.dtype, [&, to = values.data()]<typename T>(T) {
    ForEachElement(tensor.sizes, strides, ContiguousStrides(tensor.sizes),
                   [=](uint64_t at, uint64_t i) {
                     to[i] = elements::ReadNumber<T>(is_complex, first, at);
                   });
  });
  return values;
}

}  // namespace

std::vector<Number> ReadElements(const Tensor& tensor,
                                 const std::byte* storage) {
  return ReadValues(tensor, tensor.strides,
                    storage + tensor.offset * Info(tensor.dtype).bytes);
}

void WriteElements(const Tensor& tensor, std::byte* storage) {
  if (tensor.fill.regime == Regime::kUnwritten && tensor.values.empty()) return;
  std::byte* first = storage + tensor.offset * Info(tensor.dtype).bytes;
  if (tensor.conj || tensor.neg || tensor.odd_bools ||
      (!tensor.overrides.empty() && MayOverlap(tensor))) {
    WriteValues(tensor, StoredValues(tensor), first);
  } else if (tensor.values.empty()) {
    WriteRecipe(tensor, tensor.strides, first);
  } else {
    WriteValues(tensor, tensor.values, first);
  }
}

std::vector<Number> RecipeValues(const Tensor& tensor) {
  if (!tensor.values.empty()) return tensor.values;
  const auto bytes = std::make_unique_for_overwrite<std::byte[]>(
      tensor.numel() * Info(tensor.dtype).bytes);
  const Dims strides = ContiguousStrides(tensor.sizes);
  WriteRecipe(tensor, strides, bytes.get());
  return ReadValues(tensor, strides, bytes.get());
}

}  // namespace opsieve
