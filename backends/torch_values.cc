#include "backends/torch_values.h"

#include <ATen/EmptyTensor.h>

#include <algorithm>

#include "core/fill.h"

namespace opsieve {
namespace {

// In the order of DType.
constexpr c10::ScalarType kScalarTypes[] = {
    at::kFloat,      at::kDouble, at::kHalf,         at::kBFloat16,
    at::kLong,       at::kInt,    at::kShort,        at::kChar,
    at::kByte,       at::kBool,   at::kComplexFloat, at::kComplexDouble,
    at::kComplexHalf};

c10::Scalar ToScalar(const Number& number) {
  if (const auto* complex = std::get_if<Complex>(&number))
    return c10::complex<double>(*complex);
  if (const auto* flag = std::get_if<bool>(&number)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&number)) return *integer;
  return std::get<double>(number);
}

template <typename Item, typename Range, typename Convert>
c10::List<Item> ToList(const Range& range, const Convert& convert) {
  c10::List<Item> list;
  list.reserve(range.size());
  for (const auto& item : range) list.push_back(convert(item));
  return list;
}

}  // namespace

c10::ScalarType ToScalarType(DType dtype) {
  return kScalarTypes[static_cast<int>(dtype)];
}

std::optional<DType> ToDType(c10::ScalarType type) {
  const auto* found = std::ranges::find(kScalarTypes, type);
  if (found == std::end(kScalarTypes)) return std::nullopt;
  return static_cast<DType>(found - kScalarTypes);
}

at::Tensor Materialize(const Tensor& tensor, const c10::Storage* storage) {
  at::Tensor result = at::detail::empty_cpu({storage ? 0 : tensor.extent()},
                                            ToScalarType(tensor.dtype));
  c10::TensorImpl* impl = result.unsafeGetTensorImpl();
  if (storage != nullptr) impl->set_storage_keep_dtype(*storage);
  impl->set_sizes_and_strides(
      c10::IntArrayRef(tensor.sizes.data(), tensor.sizes.size()),
      c10::IntArrayRef(tensor.strides.data(), tensor.strides.size()),
      tensor.offset);
  if (tensor.conj) impl->_set_conj(true);
  if (tensor.neg) impl->_set_neg(true);
  if (tensor.numel() > 0) {
    WriteElements(tensor,
                  static_cast<std::byte*>(result.storage().mutable_data()));
  }
  if (tensor.requires_grad) result.set_requires_grad(true);
  return result;
}

c10::IValue ToIValue(Type type, const Value& value,
                     absl::FunctionRef<at::Tensor(const Tensor&)> materialize) {
  if (std::holds_alternative<None>(value)) return {};
  switch (type) {
    case Type::kTensor:
      return materialize(std::get<Tensor>(value));
    case Type::kTensors:
      return ToList<at::Tensor>(
          std::get<Tensors>(value),
          [&](const auto& item) { return materialize(*item); });
    case Type::kOptionalTensors:
      return ToList<std::optional<at::Tensor>>(
          std::get<Tensors>(value), [&](const auto& item) {
            return item ? std::optional(materialize(*item)) : std::nullopt;
          });
    case Type::kInts:
      return ToList<int64_t>(std::get<Dims>(value), std::identity());
    case Type::kBools:
      return ToList<bool>(std::get<Dims>(value),
                          [](int64_t item) { return item != 0; });
    case Type::kFloats:
      return ToList<double>(std::get<Floats>(value), std::identity());
    case Type::kString:
      return std::get<std::string>(value);
    case Type::kScalarType:
      return ToScalarType(std::get<DType>(value));
    case Type::kMemoryFormat:
      return std::ranges::find(kMemoryFormats, std::get<std::string>(value)) -
             kMemoryFormats;
    case Type::kLayout:
      return c10::kStrided;
    case Type::kDevice:
      return c10::Device(c10::kCPU);
    default:
      return ToScalar(*ToNumber(value));
  }
}

Array ToArray(at::Tensor& tensor) {
  if (!tensor.defined()) return {.sizes = {0}, .strides = {1}};
  if (tensor.layout() != c10::kStrided) tensor = tensor.to_dense();
  if (tensor.is_conj() || tensor.is_neg() || tensor._is_zerotensor())
    tensor = tensor.clone();
  const std::optional<DType> dtype = ToDType(tensor.scalar_type());
  TORCH_CHECK_NOT_IMPLEMENTED(dtype && tensor.is_cpu(),
                              "opsieve cannot read a result of type ",
                              tensor.toString());
  Array array = {*dtype, Dims(tensor.sizes().begin(), tensor.sizes().end()),
                 Dims(tensor.strides().begin(), tensor.strides().end())};
  array.storage_bytes = static_cast<int64_t>(tensor.storage().nbytes());
  if (tensor.numel() == 0) return array;
  const size_t needed = at::detail::computeStorageNbytes(
      tensor.sizes(), tensor.strides(), tensor.itemsize(),
      tensor.storage_offset());
  TORCH_INTERNAL_ASSERT(needed <= tensor.storage().nbytes(),
                        "a result reaches past the end of its storage");
  array.data = static_cast<const std::byte*>(tensor.const_data_ptr());
  return array;
}

}  // namespace opsieve
