// The documented samples are the centre of each generator's range.

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/match.h"
#include "core/case_text.h"
#include "engine/selection/stored_cases.h"
#include "tests/generators/operators.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

// Integers up to here are options, such as a dim or a stride. Larger ones are
// sizes.
constexpr int64_t kLargestOption = 4;
// Generators keep below this for speed, and reach long dimensions one at a
// time.
constexpr int64_t kTooLargeToFuzz = 40'000;

// What the valid cases of one operator have, by argument.
struct Reach {
  void Add(const Case& c) {
    if (c.expect.kind != Expect::kResult) return;
    for (const auto& [name, value] : c.args) {
      if (const auto* tensor = std::get_if<Tensor>(&value)) {
        AddTensor(name, *tensor);
      } else if (const auto* tensors = std::get_if<Tensors>(&value)) {
        for (const auto& item : *tensors)
          item ? AddTensor(name, *item) : AddFact(name, "a None item");
      } else if (const auto* dims = std::get_if<Dims>(&value)) {
        if (dims->empty()) AddFact(name, "[]");
        for (const int64_t item : *dims) AddNumber(name, item);
      } else if (const auto* floats = std::get_if<Floats>(&value)) {
        for (const double item : *floats) AddNumber(name, item);
      } else if (value.index() > 1 && ToNumber(value)) {
        AddNumber(name, *ToNumber(value));
      } else {
        AddFact(name, Describe(value));
      }
    }
  }

  void AddFact(const std::string& name, std::string_view fact) {
    facts.insert({name, std::string(fact)});
  }

  void AddTensor(const std::string& name, const Tensor& tensor) {
    AddFact(name, absl::StrCat("rank ", tensor.rank()));
    AddFact(name, Name(tensor.dtype));
    if (tensor.numel() == 0) AddFact(name, "empty");
    for (const int64_t size : tensor.sizes)
      longest[name] = std::max(longest[name], size);
    largest[name] = std::max(largest[name], tensor.numel());
  }

  void AddNumber(const std::string& name, const Number& number) {
    const double value = AsDouble(number);
    if (value == std::round(value) && std::abs(value) <= kLargestOption)
      AddFact(name, ToText(value + 0.0));
    Range& range = ranges.try_emplace(name, Range{value, value}).first->second;
    range = {std::fmin(range.low, value), std::fmax(range.high, value)};
  }

  std::set<std::pair<std::string, std::string>> facts;
  std::map<std::string, Range> ranges;
  std::map<std::string, int64_t> longest;
  std::map<std::string, int64_t> largest;
};

std::vector<std::string> SampleFiles() {
  std::vector<std::string> names;
  for (const auto& file :
       std::filesystem::directory_iterator(CorpusFolder() / "samples"))
    names.push_back(file.path().stem());
  std::ranges::sort(names);
  return names;
}

class Documented : public testing::TestWithParam<std::string> {
 protected:
  // Fails unless it is reached or unreached.txt says why not, and not both.
  void ExpectReached(bool reached, const std::string& argument,
                     std::string_view what) {
    const std::string line =
        absl::StrCat(samples_[0].op, " ", argument, " ", what, ": ");
    EXPECT_NE(reached, absl::StrContains(excuses_, "\n" + line))
        << line << (reached ? "is reached after all" : "is not reached");
  }

  const std::vector<Case> samples_ =
      ParseCases(ReadFile(CorpusFolder() / "samples" / (GetParam() + ".jsonl"))
                     .value())
          .value();
  const std::string excuses_ =
      ReadFile(SourceFolder() / "tests/generators/unreached.txt").value();
};

TEST_P(Documented, TheGeneratorReachesEveryOptionAndGoesBeyondTheSizes) {
  const Operator* op = FindOperator(samples_[0].op);
  ASSERT_NE(op, nullptr);
  Reach documented;
  for (const Case& c : samples_) documented.Add(c);
  Reach generated;
  for (const Case& c : Generated({op}, 30'000)) generated.Add(c);

  for (const auto& fact : documented.facts)
    ExpectReached(generated.facts.contains(fact), fact.first, fact.second);
  for (const auto& [name, range] : documented.ranges) {
    const Range reached =
        generated.ranges.contains(name) ? generated.ranges[name] : Range{1, 0};
    ExpectReached(reached.low <= range.low && range.high <= reached.high, name,
                  "range");
  }
  for (const auto& [name, size] : documented.longest)
    ExpectReached(generated.longest[name] > size, name, "longer");
  for (const auto& [name, numel] : documented.largest) {
    ExpectReached(generated.largest[name] > std::min(numel, kTooLargeToFuzz),
                  name, "larger");
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Documented, testing::ValuesIn(SampleFiles()),
                         TestName);

}  // namespace
}  // namespace opsieve::test
