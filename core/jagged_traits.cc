// The traits of a case's jagged structure. They are the case's and not one
// argument's, so that one condition serves operators with different names.

#include <algorithm>
#include <vector>

#include "absl/base/no_destructor.h"
#include "core/jagged.h"

namespace opsieve {
namespace {

TraitValue Is(bool flag) { return flag ? "true" : "false"; }
TraitValue Count(int64_t count) { return static_cast<double>(count); }

// The first jagged tensor of a case.
struct Source {
  const Case& c;
  const Tensor& t;
  const Jagged& j;
};

TraitValue KindsOfDim(const Source& s) {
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
TraitValue Broadcast(const Source& s) {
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

TraitValue RowsInHoles(const Source& s) {
  return Count(s.t.sizes[s.j.ragged_dim - 1] - std::ssize(RowsOf(s.j)));
}

struct Field {
  std::string_view name;
  std::string_view aspect;
  TraitValue (*read)(const Source&);
};

// clang-format off
constexpr Field kFields[] = {
  {"jagged.dims", "dim", KindsOfDim},
  {"jagged.holes", "form", [](const Source& s) { return Is(!s.j.lengths.empty()); }},
  {"jagged.transposed", "form", [](const Source& s) { return Is(s.j.ragged_dim > 1); }},
  {"jagged.cached_lengths", "form", [](const Source& s) { return Is(s.j.cached_lengths); }},
  {"jagged.empty_component", "lengths", [](const Source& s) { return Is(std::ranges::min(Lengths(s.j)) == 0); }},
  {"jagged.uneven", "lengths", [](const Source& s) { return Is(IsUneven(s.j)); }},
  {"jagged.broadcast", "sizes", Broadcast},
  {"jagged.rows_in_holes", "form", RowsInHoles},
  {"jagged.components", "lengths", [](const Source& s) { return Count(std::ssize(s.j.offsets) - 1); }},
  {"jagged.shortest", "lengths", [](const Source& s) { return Count(std::ranges::min(Lengths(s.j))); }},
  {"jagged.longest", "lengths", [](const Source& s) { return Count(std::ranges::max(Lengths(s.j))); }},
  {"jagged.first_length", "lengths", [](const Source& s) { return Count(Lengths(s.j)[0]); }},
  {"jagged.rank", "sizes", [](const Source& s) { return Count(NestedRank(s.t)); }},
  {"jagged.ragged_dim", "form", [](const Source& s) { return Count(s.j.ragged_dim); }},
  {"jagged.requires_grad", "form", [](const Source& s) { return Is(std::ranges::any_of(s.c.tensors(), &Tensor::requires_grad)); }},
  {"jagged.empty", "sizes", [](const Source& s) { return Is(Product(NestedSizes(s.t)) == 0); }},
};
// clang-format on

}  // namespace

std::span<const Trait> JaggedTraits() {
  static const absl::NoDestructor<std::vector<Trait>> traits([] {
    std::vector<Trait> all;
    for (const Field& field : kFields)
      all.push_back({std::string(field.name), std::string(field.aspect)});
    return all;
  }());
  return *traits;
}

TraitValue EvaluateJagged(std::string_view trait, const Case& c) {
  const Tensor* tensor = FirstJagged(c);
  const Field* field = std::ranges::find(kFields, trait, &Field::name);
  if (tensor == nullptr || field == std::end(kFields)) return None();
  return field->read({c, *tensor, *tensor->jagged});
}

}  // namespace opsieve
