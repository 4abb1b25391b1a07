#include "generators/extreme.h"

#include <cfloat>
#include <cmath>
#include <utility>

#include "core/transforms.h"

namespace opsieve {
namespace {

constexpr int64_t kAbsurdIntegers[] = {0,
                                       -1,
                                       -2,
                                       100,
                                       -100,
                                       INT32_MAX,
                                       int64_t{1} << 31,
                                       INT32_MIN,
                                       int64_t{1} << 32,
                                       int64_t{1} << 62,
                                       INT64_MAX,
                                       INT64_MIN,
                                       INT64_MIN + 1};
constexpr double kAbsurdDoubles[] = {0,    -1,      1e-30,    1e10,      -1e10,
                                     1e30, DBL_MAX, INFINITY, -INFINITY, NAN};

// Each overload returns whether it changed the value.
class Absurdity {
 public:
  explicit Absurdity(Choices& choices) : choices_(choices) {}

  bool operator()(int64_t& value) {
    value = kAbsurdIntegers[Below("integer", std::size(kAbsurdIntegers))];
    return true;
  }
  bool operator()(double& value) {
    value = kAbsurdDoubles[Below("double", std::size(kAbsurdDoubles))];
    return true;
  }
  bool operator()(std::string& value) {
    // Other strings stand for enums, which no caller can make absurd.
    if (value.ends_with("_format") || value.starts_with("channels_last"))
      return false;
    value.clear();
    return true;
  }
  bool operator()(DType& dtype) {
    dtype = choices_.Pick("dtype", kAllDTypes);
    return true;
  }
  bool operator()(Dims& list) { return ChangeList(list); }
  bool operator()(Floats& list) { return ChangeList(list); }
  bool operator()(Tensors& list) { return ChangeList(list); }
  bool operator()(std::optional<Tensor>& tensor) {
    return tensor && (*this)(*tensor);
  }
  bool operator()(Tensor& tensor) {
    const int64_t how = Below("tensor", 4);
    if (how == 0) return ChangeSizes(tensor);
    if (how == 1) return ChangeRank(tensor);
    if (how == 2 && tensor.fill.range) return LeaveRange(tensor);
    SetDType(choices_.Pick("dtype", kAllDTypes - DTypes{tensor.dtype}), tensor);
    return true;
  }
  template <typename Other>
  bool operator()(Other&) {
    return false;
  }

 private:
  int64_t Below(std::string_view label, size_t count) {
    return choices_.Int(label, {0, static_cast<int64_t>(count) - 1});
  }

  template <typename List>
  bool ChangeList(List& list) {
    if (list.empty()) return false;
    switch (Below("list", 8)) {
      case 5:
        list.pop_back();
        return true;
      case 6:
        list.push_back(typename List::value_type(list.back()));
        return true;
      case 7:
        list.clear();
        return true;
      default:
        return ChangeItems(list);
    }
  }

  // Products overflow only if several factors are large.
  template <typename List>
  bool ChangeItems(List& list) {
    auto& item = list[Below("item", list.size())];
    if (!(*this)(item)) return false;
    if (choices_.Flip("all items", 0.25))
      list.assign(list.size(), typename List::value_type(item));
    return true;
  }

  static bool Resize(Dims sizes, Tensor& tensor) {
    // Honest work on so many elements would pass for a hang.
    if (Product(sizes) > int64_t{1} << 20) return false;
    Tensor resized = Tensor::Contiguous(tensor.dtype, std::move(sizes));
    resized.fill = tensor.fill;
    resized.placement = tensor.placement;
    tensor = std::move(resized);
    return true;
  }

  bool ChangeSizes(Tensor& tensor) {
    if (tensor.sizes.empty()) return Resize({0}, tensor);
    Dims sizes = tensor.sizes;
    int64_t& size = sizes[Below("dim", sizes.size())];
    const int64_t others[] = {0, 1, size + 1, std::max<int64_t>(size - 1, 0),
                              size + 61};
    size = others[Below("size", std::size(others))];
    return Resize(sizes, tensor);
  }

  bool ChangeRank(Tensor& tensor) {
    Dims sizes = tensor.sizes;
    const int64_t how = sizes.empty() ? 2 : Below("rank", 3);
    if (how == 0) sizes.clear();
    if (how == 1) sizes.pop_back();
    if (how == 2) sizes.push_back(2);
    return Resize(sizes, tensor);
  }

  bool LeaveRange(Tensor& tensor) {
    if (tensor.numel() == 0) return false;
    Number value =
        static_cast<int64_t>(std::min(tensor.fill.range->high, 1e9)) + 1;
    if (choices_.Flip("far", 0.7)) (*this)(std::get<int64_t>(value));
    value = Cast(value, tensor.dtype);
    const int64_t position = Below("position", tensor.numel());
    if (tensor.values.empty()) {
      tensor.overrides.push_back({Unravel(position, tensor.sizes), value});
    } else {
      tensor.values[position] = value;
    }
    return true;
  }

  Choices& choices_;
};

}  // namespace

void MakeExtreme(const Domain& domain, Choices& choices, Case& c) {
  if (c.args.empty()) return;
  const Choices::Scope scope(choices, "absurd");
  Case extreme = c;
  auto& [name, value] =
      extreme.args[choices.Int("argument", {0, std::ssize(c.args) - 1})];
  if (!std::visit(Absurdity(choices), value) || !Validate(extreme).ok() ||
      domain.Violations(extreme) > domain.Violations(c)) {
    return;
  }
  extreme.expect = {Expect::kAnything, name};
  c = std::move(extreme);
}

}  // namespace opsieve
