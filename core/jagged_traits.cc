// The traits of a case's jagged structure. They are the case's and not one
// argument's, so that one condition serves operators with different names.

#include <algorithm>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/jagged.h"

namespace opsieve {
namespace {

// The first jagged tensor of a case.
struct JaggedSource {
  const Case& c;
  const Tensor& t;
  const Jagged& j;
};

TraitValue KindsOfDim(const JaggedSource& s) {
  if (s.c.Find("dim") == nullptr) return None();
  if (!s.c.Find<int64_t>("dim") && s.c.Get("dim", Dims()).empty()) return "all";
  const NamedDims named = DimsNamed(s.c);
  std::vector<std::string_view> kinds;
  if (named.batch) kinds.emplace_back("batch");
  if (named.ragged) kinds.emplace_back("ragged");
  if (named.normal) kinds.emplace_back("normal");
  return absl::StrJoin(kinds, "+");
}

// The widest of the ways in which the dense operands broadcast.
TraitValue Broadcast(const JaggedSource& s) {
  constexpr std::string_view kForms[] = {"none",   "scalar", "ones",
                                         "normal", "ragged", "batch"};
  const int64_t rank = NestedRank(s.t);
  int widest = 0;
  for (const Tensor* dense : s.c.tensors()) {
    if (dense->jagged) continue;
    // The first dim that it does not simply repeat along.
    const int64_t first =
        rank - (dense->sizes.end() -
                std::ranges::find_if(dense->sizes,
                                     [](int64_t size) { return size != 1; }));
    const int form = dense->rank() == 0       ? 1
                     : first == rank          ? 2
                     : first > s.j.ragged_dim ? 3
                     : first > 0              ? 4
                                              : 5;
    widest = std::max(widest, form);
  }
  return std::string(kForms[widest]);
}

TraitValue RowsInHoles(const JaggedSource& s) {
  return AsCount(s.t.sizes[s.j.ragged_dim - 1] - std::ssize(RowsOf(s.j)));
}

struct JaggedField {
  std::string_view name;
  std::string_view aspect;
  TraitValue (*read)(const JaggedSource&);
};

// clang-format off
constexpr JaggedField kJaggedFields[] = {
  {"jagged.dims", "dim", KindsOfDim},
  {"jagged.holes", "form", [](const JaggedSource& s) { return AsFlag(!s.j.lengths.empty()); }},
  {"jagged.transposed", "form", [](const JaggedSource& s) { return AsFlag(s.j.ragged_dim > 1); }},
  {"jagged.cached_lengths", "form", [](const JaggedSource& s) { return AsFlag(s.j.cached_lengths); }},
  {"jagged.empty_component", "lengths", [](const JaggedSource& s) { return AsFlag(std::ranges::min(Lengths(s.j)) == 0); }},
  {"jagged.uneven", "lengths", [](const JaggedSource& s) { return AsFlag(IsUneven(s.j)); }},
  {"jagged.broadcast", "sizes", Broadcast},
  {"jagged.rows_in_holes", "form", RowsInHoles},
  {"jagged.components", "lengths", [](const JaggedSource& s) { return AsCount(std::ssize(s.j.offsets) - 1); }},
  {"jagged.shortest", "lengths", [](const JaggedSource& s) { return AsCount(std::ranges::min(Lengths(s.j))); }},
  {"jagged.longest", "lengths", [](const JaggedSource& s) { return AsCount(std::ranges::max(Lengths(s.j))); }},
  {"jagged.first_length", "lengths", [](const JaggedSource& s) { return AsCount(Lengths(s.j)[0]); }},
  {"jagged.rank", "sizes", [](const JaggedSource& s) { return AsCount(NestedRank(s.t)); }},
  {"jagged.ragged_dim", "form", [](const JaggedSource& s) { return AsCount(s.j.ragged_dim); }},
  {"jagged.requires_grad", "form", [](const JaggedSource& s) { return AsFlag(std::ranges::any_of(s.c.tensors(), &Tensor::requires_grad)); }},
  {"jagged.empty", "sizes", [](const JaggedSource& s) { return AsFlag(Product(NestedSizes(s.t)) == 0); }},
};
// clang-format on

}  // namespace

std::span<const Trait> JaggedTraits() {
  static const absl::NoDestructor<std::vector<Trait>> traits([] {
    std::vector<Trait> all;
    for (const JaggedField& field : kJaggedFields)
      all.push_back({std::string(field.name), std::string(field.aspect)});
    return all;
  }());
  return *traits;
}

TraitValue EvaluateJagged(std::string_view trait, const Case& c) {
  const Tensor* tensor = FirstJagged(c);
  const JaggedField* field =
      std::ranges::find(kJaggedFields, trait, &JaggedField::name);
  if (tensor == nullptr || field == std::end(kJaggedFields)) return None();
  return field->read({c, *tensor, *tensor->jagged});
}

}  // namespace opsieve
