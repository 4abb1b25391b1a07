#include "core/traits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_split.h"
#include "core/case_text.h"
#include "core/jagged.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

template <typename Enum>
TraitValue Word(Enum value) {
  return std::string(Name(value));
}

// What a field is read from. Only the part that its table is for is set.
struct Source {
  const Case& c;
  const Tensor& t;
  const Value& value;
};

struct Field {
  std::string_view name;
  std::string_view aspect;
  TraitValue (*read)(const Source&);
};

TraitValue SizeAt(const Tensor& tensor, int64_t dim, int64_t modulus = 0) {
  const int64_t rank = NestedRank(tensor);
  if (dim < -rank || dim >= rank) return None();
  const int64_t size = NestedSizes(tensor)[dim < 0 ? dim + rank : dim];
  return AsCount(modulus == 0 ? size : size % modulus);
}

// How many lines run along "dim": the product of the other sizes.
TraitValue Lines(const Source& s) {
  const TraitValue length = SizeAt(s.t, s.c.Get<int64_t>("dim", kMaxRank));
  const auto* size = std::get_if<double>(&length);
  if (size == nullptr || *size == 0) return None();
  return static_cast<double>(s.t.numel()) / *size;
}

// The real and imaginary parts of all values.
std::vector<double> Parts(const Source& s) {
  std::vector<double> parts;
  for (const Number& value : Elements(s.c, s.t)) {
    parts.push_back(AsDouble(value));
    if (IsComplex(s.t.dtype)) parts.push_back(AsComplex(value).imag());
  }
  return parts;
}

TraitValue Any(const Source& s, bool (*test)(double)) {
  return AsFlag(std::ranges::any_of(Parts(s), test));
}

// The greatest key, with the given sign. Keys that are NaN do not count.
TraitValue Greatest(const Source& s, double sign, double (*key)(double)) {
  double greatest = NAN;
  for (const double part : Parts(s))
    greatest = std::fmax(greatest, sign * key(part));
  return std::isnan(greatest) ? TraitValue() : sign * greatest;
}

double Itself(double x) { return x; }
double Magnitude(double x) { return std::abs(x); }
double NonZeroMagnitude(double x) { return x == 0 ? NAN : std::abs(x); }

template <typename Enum>
TraitValue PlacedIn(const std::optional<Placement>& placement,
                    Enum Placement::* part) {
  return placement ? Word((*placement).*part) : TraitValue();
}

// clang-format off
constexpr Field kTensorFields[] = {
  {"empty", "sizes", [](const Source& s) { return AsFlag(s.t.numel() == 0); }},
  {"jagged", "form", [](const Source& s) { return FirstJagged(s.c) ? AsFlag(s.t.jagged.has_value()) : TraitValue(); }},
  {"dtype", "dtype", [](const Source& s) { return Word(s.t.dtype); }},
  {"contiguous", "layout", [](const Source& s) { return AsFlag(IsContiguous(s.t)); }},
  {"dense", "layout", [](const Source& s) { return AsFlag(IsDense(s.t)); }},
  {"channels_last", "layout", [](const Source& s) { return AsFlag(IsChannelsLast(s.t)); }},
  {"expanded", "layout", [](const Source& s) { return AsFlag(IsExpanded(s.t)); }},
  {"overlaps", "layout", [](const Source& s) { return AsFlag(MayOverlap(s.t)); }},
  {"offset", "layout", [](const Source& s) { return AsCount(s.t.offset); }},
  {"stride[-1]", "layout", [](const Source& s) { return s.t.strides.empty() ? TraitValue() : AsCount(s.t.strides.back()); }},
  {"layout", "layout", [](const Source& s) { return Word(Classify(s.t)); }},
  {"shares", "layout", [](const Source& s) { return AsFlag(!s.t.shares.empty()); }},
  {"conj", "layout", [](const Source& s) { return AsFlag(s.t.conj); }},
  {"neg", "layout", [](const Source& s) { return AsFlag(s.t.neg); }},
  {"odd_bools", "layout", [](const Source& s) { return AsFlag(s.t.odd_bools); }},
  {"storage", "placement", [](const Source& s) { return PlacedIn(s.t.placement, &Placement::storage); }},
  {"packing", "placement", [](const Source& s) { return PlacedIn(s.t.placement, &Placement::packing); }},
  {"prepacked", "placement", [](const Source& s) { return s.t.placement ? AsFlag(s.t.placement->prepacked) : TraitValue(); }},
  {"size[dim]", "sizes", [](const Source& s) { return SizeAt(s.t, s.c.Get<int64_t>("dim", kMaxRank)); }},
  {"lines", "sizes", Lines},
  {"numel", "sizes", [](const Source& s) { return AsCount(s.t.numel()); }},
  {"rank", "sizes", [](const Source& s) { return AsCount(NestedRank(s.t)); }},
  {"size[-1]", "sizes", [](const Source& s) { return SizeAt(s.t, -1); }},
  {"size[0]", "sizes", [](const Source& s) { return SizeAt(s.t, 0); }},
  {"size[1]", "sizes", [](const Source& s) { return SizeAt(s.t, 1); }},
  {"size[-2]", "sizes", [](const Source& s) { return SizeAt(s.t, -2); }},
  {"size[-3]", "sizes", [](const Source& s) { return SizeAt(s.t, -3); }},
  {"numel%2", "sizes", [](const Source& s) { return AsCount(s.t.numel() % 2); }},
  {"numel%4", "sizes", [](const Source& s) { return AsCount(s.t.numel() % 4); }},
  {"numel%8", "sizes", [](const Source& s) { return AsCount(s.t.numel() % 8); }},
  {"numel%16", "sizes", [](const Source& s) { return AsCount(s.t.numel() % 16); }},
  {"size[-1]%4", "sizes", [](const Source& s) { return SizeAt(s.t, -1, 4); }},
  {"size[-1]%8", "sizes", [](const Source& s) { return SizeAt(s.t, -1, 8); }},
  {"size[-3]%4", "sizes", [](const Source& s) { return SizeAt(s.t, -3, 4); }},
  {"size[-2]%4", "sizes", [](const Source& s) { return SizeAt(s.t, -2, 4); }},
  {"has_nan", "values", [](const Source& s) { return Any(s, [](double x) { return std::isnan(x); }); }},
  {"has_inf", "values", [](const Source& s) { return Any(s, [](double x) { return std::isinf(x); }); }},
  {"finite", "values", [](const Source& s) { return AsFlag(Any(s, [](double x) { return !std::isfinite(x); }) == AsFlag(false)); }},
  {"max_abs", "values", [](const Source& s) { return Greatest(s, 1, Magnitude); }},
  {"min_abs", "values", [](const Source& s) { return Greatest(s, -1, NonZeroMagnitude); }},
  {"max", "values", [](const Source& s) { return Greatest(s, 1, Itself); }},
  {"min", "values", [](const Source& s) { return Greatest(s, -1, Itself); }},
  {"has_zero", "values", [](const Source& s) { return Any(s, [](double x) { return x == 0; }); }},
};
// clang-format on

template <typename Key>
TraitValue TensorsDifferIn(const Case& c, Key Tensor::* key) {
  const auto tensors = c.tensors();
  if (tensors.size() < 2) return None();
  return AsFlag(std::ranges::any_of(tensors, [&](const Tensor* tensor) {
    return tensor->*key != tensors[0]->*key;
  }));
}

TraitValue Largest(const Case& c, int64_t (Tensor::*measure)() const) {
  const auto tensors = c.tensors();
  if (tensors.size() < 2) return None();
  return AsCount((std::ranges::max(tensors, {}, measure)->*measure)());
}

bool HasContiguousOut(const Case& c) {
  return Layouts{Layout::kContiguous, Layout::kOffset, Layout::kUnitStrides}
      .contains(c.out.layout);
}

// clang-format off
constexpr Field kCaseFields[] = {
  {"expect", "rule", [](const Source& s) { return Word(s.c.expect.kind); }},
  {"cause", "rule", [](const Source& s) { return TraitValue(s.c.expect.cause.empty() ? "none" : s.c.expect.cause); }},
  {"mixed_dtypes", "dtype", [](const Source& s) { return TensorsDifferIn(s.c, &Tensor::dtype); }},
  {"mixed_sizes", "sizes", [](const Source& s) { return TensorsDifferIn(s.c, &Tensor::sizes); }},
  {"largest_numel", "sizes", [](const Source& s) { return Largest(s.c, &Tensor::numel); }},
  {"largest_extent", "layout", [](const Source& s) { return Largest(s.c, &Tensor::extent); }},
  {"out_contiguous", "out", [](const Source& s) { return AsFlag(HasContiguousOut(s.c)); }},
  {"out_layout", "out", [](const Source& s) { return Word(s.c.out.layout); }},
  {"out_size", "out", [](const Source& s) { return Word(s.c.out.size); }},
  {"out_dtype", "out", [](const Source& s) { return s.c.out.dtype ? Word(*s.c.out.dtype) : TraitValue("same"); }},
  {"resized", "resizing", [](const Source& s) { return s.c.out.placement ? AsFlag(std::ranges::any_of(s.c.tensors(), &Tensor::is_resized)) : TraitValue(); }},
  {"out_storage", "placement", [](const Source& s) { return PlacedIn(s.c.out.placement, &Placement::storage); }},
  {"out_packing", "placement", [](const Source& s) { return PlacedIn(s.c.out.placement, &Placement::packing); }},
};
// clang-format on

TraitValue Length(const Source& s) {
  if (const auto* dims = std::get_if<Dims>(&s.value))
    return AsCount(dims->size());
  if (const auto* list = std::get_if<Tensors>(&s.value))
    return AsCount(list->size());
  return None();
}

template <bool kGreatest>
TraitValue Extremum(const Source& s) {
  const auto of = [](const auto* list) -> TraitValue {
    if (list == nullptr || list->empty()) return None();
    const auto [least, greatest] = std::ranges::minmax(*list);
    return static_cast<double>(kGreatest ? greatest : least);
  };
  const auto* dims = std::get_if<Dims>(&s.value);
  return dims ? of(dims) : of(std::get_if<Floats>(&s.value));
}

// Whether a dim names the last dimension of the first tensor.
TraitValue IsLast(const Source& s) {
  const auto* dim = std::get_if<int64_t>(&s.value);
  const auto tensors = s.c.tensors();
  if (dim == nullptr || tensors.empty() || &s.value != s.c.Find("dim"))
    return None();
  return AsFlag(*dim == -1 ||
                *dim == std::max<int64_t>(NestedRank(*tensors[0]) - 1, 0));
}

// Whether a position lies beyond either end of the first tensor, along "dim".
TraitValue PastSize(const Source& s) {
  const auto* position = std::get_if<int64_t>(&s.value);
  const auto tensors = s.c.tensors();
  if (position == nullptr || tensors.empty() || &s.value == s.c.Find("dim"))
    return None();
  const TraitValue length =
      SizeAt(*tensors[0], s.c.Get<int64_t>("dim", kMaxRank));
  const auto* size = std::get_if<double>(&length);
  return size ? AsFlag(std::abs(static_cast<double>(*position)) > *size)
              : None();
}

TraitValue IsFloatScalar(const Source& s) {
  return ToNumber(s.value) ? AsFlag(std::holds_alternative<double>(s.value))
                           : None();
}

TraitValue Whole(const Source& s) {
  if (const auto* flag = std::get_if<bool>(&s.value)) return AsFlag(*flag);
  if (const auto* text = std::get_if<std::string>(&s.value)) return *text;
  if (const auto* dtype = std::get_if<DType>(&s.value)) return Word(*dtype);
  if (std::holds_alternative<Complex>(s.value)) return "complex";
  if (const auto number = ToNumber(s.value)) {
    return std::isnan(AsDouble(*number)) ? TraitValue("nan")
                                         : AsDouble(*number);
  }
  return std::holds_alternative<None>(s.value) ? "none" : "given";
}

constexpr Field kArgumentFields[] = {
    {"is_last", "", IsLast},     {"", "", Whole},
    {"past_size", "", PastSize}, {"is_float", "", IsFloatScalar},
    {"length", "", Length},      {"min", "", Extremum<false>},
    {"max", "", Extremum<true>}};

const Field* FindField(std::span<const Field> fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Tensor* FindTensor(const Case& c, std::string_view name) {
  if (!name.ends_with(']')) return c.Find<Tensor>(name);
  const std::vector<std::string> names = c.TensorNames();
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? nullptr : c.tensors()[found - names.begin()];
}

std::pair<std::string_view, std::string_view> Split(std::string_view trait) {
  return absl::StrSplit(trait, absl::MaxSplits('.', 1));
}

}  // namespace

std::vector<Trait> TraitsOf(const Case& c) {
  std::vector<Trait> traits;
  const auto add = [&](std::string_view owner, std::string_view field,
                       std::string_view aspect) {
    std::string name =
        absl::StrCat(owner, owner.empty() || field.empty() ? "" : ".", field);
    if (std::holds_alternative<None>(Evaluate(name, c))) return;
    traits.push_back({std::move(name), std::string(aspect)});
  };
  for (const Trait& trait : JaggedTraits()) add("", trait.name, trait.aspect);
  for (const Field& field : kCaseFields) add("", field.name, field.aspect);
  for (const auto& [name, value] : c.args) {
    for (const Field& field : kArgumentFields) {
      if (field.name.empty() || !std::holds_alternative<Tensor>(value)) {
        add(name, field.name, name);
      }
    }
  }
  for (const Field& field : kTensorFields) {
    for (const std::string& name : c.TensorNames())
      add(name, field.name, field.aspect);
  }
  return traits;
}

TraitValue Evaluate(std::string_view trait, const Case& c) {
  static const auto& no_tensor = *new Tensor;
  static const auto& no_value = *new Value;
  if (trait.starts_with("jagged.")) return EvaluateJagged(trait, c);
  if (const Field* field = FindField(kCaseFields, trait)) {
    return field->read({c, no_tensor, no_value});
  }
  const auto [owner, name] = Split(trait);
  if (const Tensor* tensor = FindTensor(c, owner); tensor && !name.empty()) {
    const Field* field = FindField(kTensorFields, name);
    return field ? field->read({c, *tensor, no_value}) : None();
  }
  const Value* value = c.Find(owner);
  const Field* field = FindField(kArgumentFields, name);
  return value && field ? field->read({c, no_tensor, *value}) : None();
}

bool IsTraitName(std::string_view trait) {
  const auto [owner, name] = Split(trait);
  if (owner == "jagged")
    return std::ranges::contains(JaggedTraits(), trait, &Trait::name);
  return !owner.empty() &&
         (FindField(kTensorFields, name) || FindField(kArgumentFields, name));
}

}  // namespace opsieve
