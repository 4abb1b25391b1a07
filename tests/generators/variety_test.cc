// What all generators share: variety, domains, and validity under any edit.

#include <set>

#include "core/fuzz_input.h"
#include "core/mutation.h"
#include "tests/generators/operators.h"

namespace opsieve::test {
namespace {

std::vector<Case> Within(const char* op, std::string_view clauses) {
  Target target = {FindOperator(op)};
  EXPECT_EQ(target.domain.Narrow(clauses), absl::OkStatus());
  std::vector<Case> cases = Generated(target, 2000);
  // The domain shapes the draws. It is no filter.
  EXPECT_GT(cases.size(), 1950);
  std::erase_if(cases,
                [](const Case& c) { return c.expect.kind == Expect::kError; });
  return cases;
}

TEST(Variety, HasEveryLayoutRegimeAndKindAndFewLargeCases) {
  const std::vector<Case> cases =
      Generated({FindOperator("aten::add.Tensor")}, 50'000);
  Layouts layouts;
  EnumSet<Regime> regimes;
  EnumSet<Expect> kinds;
  int tiny = 0;
  int long_ones = 0;
  int64_t longest = 0;
  for (const Case& c : cases) {
    const Tensor& self = c.tensor("self");
    layouts.insert(Classify(self));
    regimes.insert(self.fill.regime);
    kinds.insert(c.expect.kind);
    const int64_t size = self.sizes.empty() ? 1 : std::ranges::max(self.sizes);
    tiny += self.numel() <= 64;
    long_ones += size > 300;
    longest = std::max(longest, size);
  }
  EXPECT_EQ(Names(layouts), Names(Layouts::All()));
  EXPECT_EQ(Names(regimes), Names(EnumSet<Regime>::All() -
                                  EnumSet<Regime>{Regime::kUnwritten}));
  EXPECT_EQ(Names(kinds), Names(EnumSet<Expect>::All()));
  EXPECT_GT(tiny, cases.size() / 2);
  EXPECT_LT(long_ones, cases.size() / 100);
  EXPECT_GT(longest, 65'536);
}

TEST(Domain, PinsAndNarrows) {
  for (const Case& c : Within(
           "aten::_softmax",
           "dim=-1, rank=2, dtype=float16, layout=contiguous, size[-1]%8=0")) {
    const Tensor& self = c.tensor("self");
    ASSERT_EQ(c.Get<int64_t>("dim", 0), -1);
    ASSERT_EQ(self.rank(), 2);
    ASSERT_EQ(self.dtype, DType::kFloat16);
    ASSERT_EQ(self.sizes[1] % 8, 0);
    ASSERT_EQ(Classify(self), Layout::kContiguous);
  }
}

TEST(Domain, APinnedDimGetsTheRankThatItNeeds) {
  for (const Case& c : Within("aten::_softmax", "dim=3")) {
    ASSERT_TRUE(c.expect.kind == Expect::kAnything ||
                c.tensor("self").rank() >= 4);
  }
}

TEST(Domain, NamesOneArgumentOrSize) {
  for (const Case& c :
       Within("aten::add.Tensor",
              "self.dtype=float32, other.dtype=int8, broadcast=False")) {
    ASSERT_EQ(c.tensor("self").dtype, DType::kFloat32);
    ASSERT_EQ(c.tensor("other").dtype, DType::kInt8);
    ASSERT_EQ(c.tensor("self").sizes, c.tensor("other").sizes);
  }
  for (const Case& c : Within("aten::mm", "k.size=16..64, k.size%16=0")) {
    if (c.expect.kind == Expect::kAnything) continue;
    ASSERT_TRUE((std::set<int64_t>{16, 32, 48, 64})
                    .contains(c.tensor("self").sizes[1]));
  }
}

TEST(Choices, AnyBytesAndAnyMutationGiveAWellFormedCase) {
  Random random(1);
  for (const auto& [name, op] : AllOperators()) {
    if (op.is_sampled()) continue;
    const FuzzInput input = DecodeInput(name);
    std::vector<Choice> tape = input.choices;
    int made = 0;
    for (int step = 0; step < 200; ++step) {
      Choices choices(tape, step % 2 == 0 ? std::optional(*input.seed + step)
                                          : std::nullopt);
      const std::optional<Case> c = Generate({&op}, choices);
      made += c && Validate(*c).ok();
      tape = choices.tape().choices;
      Mutate(tape, random);
      if (!tape.empty())
        tape[random.Between(0, std::ssize(tape) - 1)].value =
            random.Between(-3, 70);
    }
    EXPECT_GT(made, 150) << name;
  }
}

}  // namespace
}  // namespace opsieve::test
