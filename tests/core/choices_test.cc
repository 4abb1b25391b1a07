#include "core/choices.h"

#include "core/fuzz_input.h"
#include "tests/support/property.h"

namespace opsieve::test {
namespace {

TEST(Choices, AChoiceThatNoLongerFitsBecomesTheSimplest) {
  Choices first({}, 1);
  first.Int("size", {50, 60});
  Choices second(first.tape().choices, 2);
  EXPECT_EQ(second.Int("size", {0, 9, 1}), 1);
}

TEST(Choices, ANewDrawLeavesTheMeaningOfTheOthers) {
  Choices before({}, 1);
  const int64_t a = before.Int("a", {0, 1'000'000});
  const int64_t b = before.Int("b", {0, 1'000'000});
  Choices after(before.tape().choices);
  EXPECT_EQ(after.Int("a", {0, 1'000'000}), a);
  EXPECT_EQ(after.Int("new", {0, 1'000'000}), 0);
  EXPECT_EQ(after.Int("b", {0, 1'000'000}), b);
}

TEST(Choices, AScopeSeparatesLabelsAndRecordsASpan) {
  Choices choices({}, 1);
  choices.Int("x", {0, 9});
  {
    const Choices::Scope scope(choices, "inner");
    choices.Int("x", {0, 9});
  }
  const Tape& tape = choices.tape();
  EXPECT_NE(tape.choices[0].key, tape.choices[1].key);
  ASSERT_EQ(tape.spans.size(), 1);
  EXPECT_EQ(tape.spans[0].begin, 1);
  EXPECT_EQ(tape.spans[0].end, 2);
}

TEST(Choices, SomeCasesHaveAFeatureSwitchedOff) {
  int never = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Choices choices({}, seed);
    bool any = false;
    for (int i = 0; i < 50; ++i) any |= choices.Feature("feature", 0.25);
    never += any ? 0 : 1;
  }
  EXPECT_NEAR(never, 100, 30);
}

TEST(FuzzInput, RoundTrips) {
  ExpectForAll([](const std::vector<std::pair<uint32_t, int64_t>>& pairs) {
    std::vector<Choice> choices;
    choices.reserve(pairs.size());
    for (const auto& [key, value] : pairs) choices.push_back({key, value});
    std::string bytes = InputHeader("cpu", "my::op", "aten::neg");
    AppendChoices(choices, bytes);
    const FuzzInput input = DecodeInput(bytes);
    RC_ASSERT(input.backend + input.op + input.like == "cpumy::opaten::neg");
    RC_ASSERT(std::ranges::equal(input.choices, choices,
                                 [](const Choice& a, const Choice& b) {
                                   return a.key == b.key && a.value == b.value;
                                 }));
  });
}

}  // namespace
}  // namespace opsieve::test
