#include "core/case.h"

#include <algorithm>
#include <type_traits>
#include <utility>

namespace opsieve {
namespace {

template <typename Pointer, typename Arguments>
absl::InlinedVector<Pointer, 6> CollectTensors(Arguments& args) {
  absl::InlinedVector<Pointer, 6> tensors;
  for (auto& arg : args) {
    if (auto* tensor = std::get_if<Tensor>(&arg.value)) {
      tensors.push_back(tensor);
    } else if (auto* list = std::get_if<Tensors>(&arg.value)) {
      for (auto& item : *list) {
        if (item) tensors.push_back(&*item);
      }
    }
  }
  return tensors;
}

absl::Status ValidateSharing(const Case& c, const Tensor& tensor) {
  if (tensor.shares.empty()) return absl::OkStatus();
  const auto tensors = c.tensors();
  const Tensor* owner = c.Find<Tensor>(tensor.shares);
  if (std::ranges::find(tensors, owner) >=
          std::ranges::find(tensors, &tensor) ||
      !owner->shares.empty()) {
    return UserError(
        "\"shares\" must name an earlier tensor with its own storage");
  }
  if (owner->dtype != tensor.dtype || owner->extent() < tensor.extent() ||
      owner->conj != tensor.conj || owner->neg != tensor.neg) {
    return UserError("it does not fit the storage of ", tensor.shares);
  }
  return absl::OkStatus();
}

// Storage is mapped lazily, so a gap costs nothing but the pages at its ends.
int64_t BytesInUse(const Tensor& tensor) {
  constexpr int64_t kPage = 4096;
  const int64_t item = Info(tensor.dtype).bytes;
  int64_t span = item;
  int64_t used = kPage;
  if (tensor.extent() * item <= kPage) return tensor.extent() * item;
  if (tensor.numel() == 0) return 0;
  absl::InlinedVector<std::pair<int64_t, int64_t>, 6> dims;
  for (int64_t d = 0; d < tensor.rank(); ++d)
    dims.emplace_back(tensor.strides[d], tensor.sizes[d]);
  std::ranges::sort(dims);
  for (const auto& [stride, size] : dims) {
    span += (size - 1) * stride * item;
    used = std::min(used * size, std::max(span, kPage));
  }
  return used;
}

}  // namespace

Value ToValue(const Number& number) {
  return std::visit([](auto value) { return Value(value); }, number);
}

std::optional<Number> ToNumber(const Value& value) {
  return std::visit(
      []<typename T>(const T& held) -> std::optional<Number> {
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Complex>) {
          return held;
        } else {
          return std::nullopt;
        }
      },
      value);
}

size_t Case::Position(std::string_view name) const {
  return std::ranges::find(args, name, &Argument::name) - args.begin();
}

const Value* Case::Find(std::string_view name) const {
  const size_t position = Position(name);
  return position < args.size() ? &args[position].value : nullptr;
}

void Case::Set(std::string_view name, Value value) {
  if (const size_t position = Position(name); position < args.size()) {
    args[position].value = std::move(value);
  } else {
    args.push_back({std::string(name), std::move(value)});
  }
}

absl::InlinedVector<Tensor*, 6> Case::tensors() {
  return CollectTensors<Tensor*>(args);
}

absl::InlinedVector<const Tensor*, 6> Case::tensors() const {
  return CollectTensors<const Tensor*>(args);
}

std::vector<std::string> Case::TensorNames() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : args) {
    if (std::holds_alternative<Tensor>(value)) names.push_back(name);
    const auto* list = std::get_if<Tensors>(&value);
    for (size_t i = 0; list && i < list->size(); ++i) {
      if ((*list)[i]) names.push_back(absl::StrCat(name, "[", i, "]"));
    }
  }
  return names;
}

int64_t Case::numel() const {
  int64_t sum = 0;
  for (const Tensor* tensor : tensors()) sum += tensor->numel();
  return sum;
}

int64_t Case::max_rank() const {
  int64_t rank = 0;
  for (const Tensor* tensor : tensors()) rank = std::max(rank, tensor->rank());
  return rank;
}

absl::Status Validate(const Case& c) {
  const auto tensors = c.tensors();
  constexpr int64_t kMaxBytes = int64_t{4} << 30;
  int64_t numel = 0;
  int64_t bytes = 0;
  for (size_t i = 0; i < tensors.size(); ++i) {
    absl::Status status = Validate(*tensors[i]);
    if (status.ok()) status = ValidateSharing(c, *tensors[i]);
    if (!status.ok())
      return UserError(c.TensorNames()[i], ": ", status.message());
    numel += tensors[i]->numel();
    bytes += BytesInUse(*tensors[i]);
  }
  if (bytes > kMaxBytes) {
    return UserError("the tensors are past the limit of ", kMaxBytes >> 30,
                     " GiB of storage");
  }
  if (numel <= kMaxNumel) return absl::OkStatus();
  return UserError("the tensors are past the limit of ", kMaxNumel,
                   " elements");
}

}  // namespace opsieve
