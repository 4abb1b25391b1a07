#include "engine/samples/choose.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/case_text.h"

namespace opsieve::samples {
namespace {

constexpr size_t kMostSamples = 12;
constexpr size_t kEnoughRanks = 6;
constexpr size_t kMostInPool = 24;
constexpr size_t kLongestList = 3;

using Features = std::set<std::string>;

std::string OutlineOf(const Tensor& tensor) {
  return absl::StrCat(IsInexact(tensor.dtype) ? "f" : "i", tensor.rank());
}

// What no variable and no option can turn into something else.
std::string OutlineOf(const Value& value) {
  if (const auto* tensor = std::get_if<Tensor>(&value))
    return OutlineOf(*tensor);
  if (const auto* list = std::get_if<Dims>(&value))
    return absl::StrCat("[", list->size());
  std::string outline;
  if (const auto* list = std::get_if<Tensors>(&value)) {
    for (const std::optional<Tensor>& tensor : *list)
      outline += tensor ? OutlineOf(*tensor) : "-";
  }
  return outline;
}

Features FeaturesOf(const Case& c) {
  Features features;
  std::string whole;
  for (const auto& [name, value] : c.args) {
    absl::StrAppend(&whole, OutlineOf(value), ",");
    features.insert(absl::StrCat(name, value.index(), OutlineOf(value)));
    // An option may need other sizes, or another option.
    if (std::holds_alternative<bool>(value) ||
        std::holds_alternative<std::string>(value) || IsEnum(name))
      features.insert(absl::StrCat(name, "=", Describe(value)));
    if (const auto* count = std::get_if<int64_t>(&value); count && !IsDim(name))
      features.insert(absl::StrCat(name, *count > 1 ? ">1" : "<2"));
  }
  features.insert(whole);
  return features;
}

// Sizes of 0 and 1 hide their ties, and many sizes take many questions.
auto Drawbacks(Case c) {
  std::tuple<int, int, size_t> drawbacks;
  auto& [empty, ones, count] = drawbacks;
  for (const Integer& integer : IntegersOf(c)) {
    empty |= integer.tensor >= 0 && *integer.value == 0;
    ones += integer.tensor >= 0 && *integer.value == 1;
    ++count;
  }
  return drawbacks;
}

Case WithShortLists(Case c) {
  for (Argument& arg : c.args) {
    if (auto* list = std::get_if<Tensors>(&arg.value))
      list->resize(std::min(list->size(), kLongestList));
  }
  return c;
}

// With a leading dim more or less, in the tensors of at least `least_rank`.
Case Reranked(Case c, int64_t change, int64_t least_rank, bool moves_dims) {
  for (Tensor* tensor : c.tensors()) {
    if (tensor->rank() < std::max(least_rank, -change)) continue;
    Dims sizes = tensor->sizes;
    change > 0 ? sizes.insert(sizes.begin(), 2) : sizes.erase(sizes.begin());
    *tensor = Tiled(*tensor, sizes);
  }
  for (const Integer& integer : IntegersOf(c)) {
    if (moves_dims && integer.tensor < 0 && *integer.value >= 0 &&
        IsDim(c.args[integer.argument].name))
      *integer.value = std::max<int64_t>(*integer.value + change, 0);
  }
  return c;
}

class Chooser {
 public:
  explicit Chooser(const Course& course) : course_(course) {}

  void TakeFrom(std::vector<Case> samples) {
    std::vector<std::pair<Features, Case>> left;
    std::multimap<decltype(Drawbacks({})), size_t> order;
    for (size_t i = 0; i < samples.size(); ++i)
      order.emplace(Drawbacks(samples[i]), i);
    for (const auto& [drawbacks, i] : order) {
      const bool is_empty = std::get<0>(drawbacks) != 0;
      if (!is_empty || left.empty() || std::get<0>(order.begin()->first) != 0)
        left.emplace_back(FeaturesOf(samples[i]), std::move(samples[i]));
    }
    while (!left.empty() && chosen_.size() < kMostSamples) {
      const auto best = std::ranges::max_element(
          left, {}, [&](const auto& item) { return News(item.first); });
      if (News(best->first) == 0) break;
      // Where lists are cut, what was new in them is still counted as seen.
      if (Take(WithShortLists(best->second), Answer::kSound) ||
          Take(best->second, Answer::kUnsound))
        seen_.merge(best->first);
      left.erase(best);
    }
  }

  void AddOtherRanks() {
    // Those that are added have their turn too.
    size_t next = 0;
    while (next < chosen_.size()) {
      const Case c = chosen_[next++];
      const int64_t rank = c.max_rank();
      for (const int64_t change : {1, -1}) {
        if (chosen_.size() >= kEnoughRanks || rank + change > 5) continue;
        for (const auto& [least, moves] : {std::pair<int64_t, bool>(rank, true),
                                           {rank, false},
                                           {1, true},
                                           {0, true}}) {
          if (Take(Reranked(c, change, least, moves), Answer::kSound)) break;
        }
      }
    }
  }

  std::vector<Case> chosen() && { return std::move(chosen_); }

 private:
  ptrdiff_t News(const Features& features) const {
    return std::ranges::count_if(features, [&](const std::string& feature) {
      return !seen_.contains(feature);
    });
  }

  bool Take(const Case& c, Answer worst) {
    Features features = FeaturesOf(c);
    if (course_.Ask([&] { return c; }) > worst) return false;
    if (News(features) > 0) chosen_.push_back(c);
    seen_.merge(features);
    return true;
  }

  const Course& course_;
  std::vector<Case> chosen_;
  Features seen_;
};

}  // namespace

std::vector<Case> Choose(const Course& course, std::vector<Case> samples) {
  Chooser chooser(course);
  chooser.TakeFrom(std::move(samples));
  chooser.AddOtherRanks();
  return std::move(chooser).chosen();
}

Pool PoolOf(const Schema& schema, const std::vector<Case>& samples) {
  Pool pool;
  for (const Parameter& parameter : schema.parameters) {
    std::vector<Value>& values = pool[parameter.name];
    std::set<std::string> seen;
    for (const Case& c : samples) {
      const Value& value = *c.Find(parameter.name);
      if (parameter.type > Type::kOptionalTensors &&
          values.size() < kMostInPool && seen.insert(Describe(value)).second)
        values.push_back(value);
    }
  }
  return pool;
}

}  // namespace opsieve::samples
