// The quality of shrinking and explaining, against bugs that are predicates.

#include "engine/triage/shrink.h"

#include "core/case_text.h"
#include "core/transforms.h"
#include "engine/campaign/rapidcheck_gen.h"
#include "engine/triage/investigate.h"
#include "gmock/gmock.h"
#include "tests/support/property.h"

namespace opsieve::test {
namespace {

using Bug = bool (*)(const Case&);

struct Shrunk {
  std::string call;
  std::vector<std::string> needs;
};

// One for each of the first failing cases of a sequence.
std::vector<Shrunk> ShrinkSeveral(const char* op, Bug bug) {
  const Unit unit = MakeUnit({}, "cpu", op, "").value();
  const auto fails = [&](const Case& c) {
    return c.expect.kind == Expect::kResult && bug(c);
  };
  const SampleSequence samples(unit, /*seed=*/1);
  std::vector<Shrunk> all;
  for (int i = 0; all.size() < 15; ++i) {
    if (!fails(samples[i].c)) continue;
    Experiment experiment([&](const Case& c, Origin) {
      return fails(c) ? Shows::kFailure : Shows::kPass;
    });
    experiment.SetBudget(9000, 9000);
    const Sample small = ShrinkChoices(unit, samples[i], experiment);
    const Case minimal = ShrinkCase(small, experiment);
    Shrunk& shrunk = all.emplace_back(Shrunk{Describe(minimal.args[0].value)});
    for (const Clause& clause :
         Investigate(unit, minimal, small.tape, experiment).condition) {
      shrunk.needs.push_back(clause.ToString());
    }
    std::ranges::sort(shrunk.needs);
  }
  return all;
}

void ExpectAlways(const char* op, Bug bug,
                  const testing::Matcher<std::string>& call,
                  const std::vector<std::string>& needs) {
  for (const Shrunk& shrunk : ShrinkSeveral(op, bug)) {
    EXPECT_THAT(shrunk.call, call);
    EXPECT_EQ(shrunk.needs, needs) << shrunk.call;
  }
}

TEST(Shrink, KeepsOnlyTheDTypeAndLayoutThatMatter) {
  ExpectAlways(
      "aten::neg",
      [](const Case& c) {
        return c.tensor("self").dtype == DType::kFloat16 &&
               !IsContiguous(c.tensor("self"));
      },
      testing::AnyOf("float16[2] strides [2] = [0, 0]",
                     "float16[2, 2] strides [1, 2] = [[0, 0], [0, 0]]"),
      {"self.contiguous = false", "self.dtype = float16"});
}

TEST(Shrink, FindsASizeThreshold) {
  for (const Shrunk& shrunk : ShrinkSeveral("aten::neg", [](const Case& c) {
         return c.tensor("self").rank() > 0 &&
                c.tensor("self").sizes.back() > 12;
       })) {
    EXPECT_THAT(shrunk.call,
                testing::AnyOf(testing::StartsWith("float32[13] ="),
                               testing::StartsWith("float32[0, 13]")));
  }
}

TEST(Shrink, IsolatesOneValue) {
  ExpectAlways("aten::exp",
               [](const Case& c) {
                 return std::ranges::any_of(
                     Elements(c, c.tensor("self")),
                     [](const Number& x) { return std::isnan(AsDouble(x)); });
               },
               testing::AnyOf("float32[] = nan", "complex64[] = nan+0j"),
               {"self.has_nan = true"});
}

TEST(Samples, ShrinkUnderRapidCheck) {
  const Unit unit = MakeUnit({}, "cpu", "aten::mm", "").value();
  std::string last;
  EXPECT_NE(
      Counterexample([&] {
        const Case c = (*Samples(unit)).c;
        if (c.expect.kind != Expect::kResult || c.tensor("mat2").sizes[1] < 3)
          return;
        last = Describe(c.args[1].value);
        RC_FAIL("three columns");
      }),
      std::nullopt);
  EXPECT_EQ(last, "float32[1, 3] = [[0, 0, 0]]");
}

}  // namespace
}  // namespace opsieve::test
