// Each entry of a jagged call's results is what the dense operator gives.

#include <utility>

#include "core/case_text.h"
#include "core/transforms.h"
#include "properties/checks.h"
#include "properties/jagged/checks.h"
#include "properties/jagged/dense_fault.h"
#include "properties/jagged/judge.h"
#include "re2/re2.h"

namespace opsieve::jagged {
namespace {

// How many entries a result has along its batch dim.
int64_t CountEntries(const NestedResult& result) {
  if (result.nested) return std::ssize(result.arrays);
  return result.arrays[0].sizes.empty() ? kWhole : result.arrays[0].sizes[0];
}

std::optional<Failure> CheckCounts(Trial& trial,
                                   std::span<const NestedResult> results,
                                   const Dims& entries) {
  const auto fail = [&](size_t output, std::string message, Value expected) {
    Failure failure =
        trial.Fail(Property::kAgreement, Symptom::kShape, std::move(message));
    failure.output = output;
    failure.expected = std::move(expected);
    return failure;
  };
  if (results.size() != entries.size()) {
    return fail(0,
                absl::StrCat("the number of results is ", results.size(),
                             " where ", entries.size(), " is right"),
                std::ssize(entries));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (entries[i] == kWhole && results[i].nested)
      return fail(i, "the result is nested, and should be dense", None());
    if (entries[i] != kWhole && CountEntries(results[i]) != entries[i]) {
      return fail(i,
                  absl::StrCat("the result is no batch of ", entries[i],
                               entries[i] == 1 ? " entry" : " entries"),
                  Dims{entries[i]});
    }
  }
  return std::nullopt;
}

// What a part gives of a result, in the shape that it gives it.
Array EntryFor(const Part& part, const NestedResult& result) {
  if (part.entry == kWhole) return result.arrays[0];
  Array array = result.arrays[result.nested ? part.entry : 0];
  if (!result.nested) {
    if (array.numel() > 0)
      array.data += part.entry * array.strides[0] * Info(array.dtype).bytes;
    array.sizes.erase(array.sizes.begin());
    array.strides.erase(array.strides.begin());
  }
  if (part.drops_batch) return array;
  array.sizes.insert(array.sizes.begin(), 1);
  array.strides.insert(array.strides.begin(), 0);
  return array;
}

// Tells of a part's failure as one of the whole call.
Failure OfWhole(Trial& whole, PartTrial& part, Failure failure) {
  const int64_t entry = part.part.entry;
  if (!failure.baseline)
    failure.baseline = {part.trial().ReferenceCall(Plain(part.part.call))};
  failure.run = {whole.c()};
  failure.output += part.part.first_result;
  failure.detail = absl::StrCat(
      entry == kWhole ? "The result is"
                      : absl::StrCat("Entry ", entry, " of the batch is"),
      " held to\n", Describe(part.part.call));
  if (entry == kWhole) return failure;
  failure.message = absl::StrCat("in entry ", entry, ", ", failure.message);
  for (Mismatch& mismatch : failure.mismatches) {
    if (part.part.drops_batch) mismatch.index.insert(mismatch.index.begin(), 0);
    mismatch.index[0] = entry;
  }
  return failure;
}

}  // namespace

std::optional<int64_t> EntryOf(const Failure& failure) {
  int64_t entry;
  if (RE2::PartialMatch(failure.message, R"(^in entry (\d+),)", &entry))
    return entry;
  return std::nullopt;
}

std::optional<Failure> CheckComponents(Trial& trial, Reference& reference) {
  const std::vector<NestedResult> results = NestedResults(trial.tested());
  if (auto failure = CheckCounts(trial, results, reference.entries()))
    return failure;
  for (PartTrial& part : reference.parts()) {
    Outcome got = part.trial().native();
    for (size_t i = 0; i < part.CountResults(); ++i)
      got.results[i] = EntryFor(part.part, results[part.part.first_result + i]);
    std::optional<Failure> failure = CheckAgreement(part.With(std::move(got)));
    trial.inconclusive |= part.trial().inconclusive;
    if (!part.trial().unsupported.empty())
      trial.unsupported = part.trial().unsupported;
    if (part.trial().incident()) trial.incident() = part.trial().incident();
    if (!failure) continue;
    if (failure->symptom != Symptom::kValues ||
        !DenseIsWrong(trial, part.part)) {
      return OfWhole(trial, part, *std::move(failure));
    }
    // That is for the cpu back end to find.
    trial.unsupported = "the dense kernel is wrong on these values too";
  }
  return std::nullopt;
}

}  // namespace opsieve::jagged
