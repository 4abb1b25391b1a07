// slices: an entry computed alone equals the same entry of the whole.

#include <algorithm>

#include "core/random.h"
#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/compare.h"
#include "properties/twin.h"

namespace opsieve {
namespace {

int64_t FromFront(int64_t dim, size_t rank) {
  return dim < 0 ? dim + static_cast<int64_t>(rank) : dim;
}

// The size along `dim`, or 1 if there is no such dim.
int64_t SizeAlong(const Dims& sizes, int64_t dim) {
  dim = FromFront(dim, sizes.size());
  return 0 <= dim && dim < std::ssize(sizes) ? sizes[dim] : 1;
}

// An operator that merges entries for some values has none to compare then.
bool HasEntries(const Case& c, const Slicing& slicing, const Array& result) {
  const int64_t count = SizeAlong(result.sizes, slicing.result_dim);
  return count > 1 &&
         std::ranges::all_of(slicing.arguments, [&](const auto& argument) {
           const Tensor* whole = c.Find<Tensor>(argument.first);
           return !whole || SizeAlong(whole->sizes, argument.second) <= count;
         });
}

Case Entry(const Case& c, const Slicing& slicing, int64_t index) {
  Case entry = WithPlainLayouts(c);
  for (const auto& [name, dim] : slicing.arguments) {
    const Tensor* whole = c.Find<Tensor>(name);
    if (whole == nullptr || SizeAlong(whole->sizes, dim) == 1) continue;
    entry.Set(name, Narrowed(*whole, Elements(c, *whole),
                             FromFront(dim, whole->rank()), index, 1));
  }
  return entry;
}

}  // namespace

std::optional<Failure> CheckSlices(Trial& trial) {
  const Outcome& whole = trial.tested();
  if (whole.results.empty() || whole.results[0].numel() == 0)
    return std::nullopt;
  std::vector<Slicing> slicings = trial.semantics().slicings(trial.c());
  std::erase_if(slicings, [&](const Slicing& s) {
    return !HasEntries(trial.c(), s, whole.results[0]);
  });
  if (slicings.empty()) return std::nullopt;
  // One entry a case, and the same one each time that case runs.
  Random random(whole.results[0].numel());
  const Slicing slicing = random.Pick(slicings);
  const int64_t count = SizeAlong(whole.results[0].sizes, slicing.result_dim);
  const int64_t index = random.Between(0, count - 1);
  const Case entry =
      PlacedPlainly(Entry(trial.c(), slicing, index), *trial.subject().backend);
  const Domain& domain = trial.subject().domain;
  if (domain.Violations(entry) > domain.Violations(trial.c()))
    return std::nullopt;
  const Outcome alone = trial.RunTested(entry);
  if (alone.results.size() != whole.results.size()) return std::nullopt;

  for (size_t i = 0; i < whole.results.size(); ++i) {
    Dims sizes = whole.results[i].sizes;
    if (trial.CompareOf(i) != Compare::kValues ||
        SizeAlong(sizes, slicing.result_dim) != count)
      continue;
    const int64_t dim = FromFront(slicing.result_dim, sizes.size());
    sizes[dim] = 1;
    if (alone.results[i].sizes != sizes ||
        alone.results[i].dtype != whole.results[i].dtype)
      continue;
    Array part = whole.results[i];
    part.sizes = sizes;
    if (part.numel() > 0)
      part.data += index * part.strides[dim] * Info(part.dtype).bytes;
    trial.checked.insert(Property::kSlices);
    if (AreEqual(part, alone.results[i])) continue;
    const Dense got(whole.results[i]);
    Dense spliced = got;
    spliced.Splice(Dense(alone.results[i]), dim, index);
    std::optional<Failure> failure =
        CompareValues(trial, Property::kSlices, i, got, spliced);
    if (!failure) continue;
    // Then the entry has a fault of its own, which `memory` finds at its sizes.
    if (CompareExactly(trial, Property::kSlices, Symptom::kReadsPoison, alone,
                       trial.RunTested(entry, {.poison = kFinitePoison})) &&
        trial.subject().properties.contains(Property::kMemory))
      return std::nullopt;
    absl::StrAppend(&failure->message, ", against entry ", index, " of dim ",
                    dim, " computed alone");
    failure->baseline = {trial.TestedCall(entry)};
    return failure;
  }
  return std::nullopt;
}

}  // namespace opsieve
