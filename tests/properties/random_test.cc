// Random and unwritten results are judged by what they must satisfy, and not by
// the reference's values.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::HasSubstr;

struct Sampler {
  std::string name;
  std::string like;
  std::string complaint;  // What the report on a wrong one says.
};

Outputs CheckSampler(const Sampler& kernel) {
  return CheckOp("random_ops", "random_ops::" + kernel.name,
                 {"--like", "aten::" + kernel.like, "--dtype", "float32",
                  "--cases", "3000"});
}

std::string NameOf(const testing::TestParamInfo<Sampler>& info) {
  return info.param.name;
}

constexpr char kRandint[] = "randint(dtype=float32)";
constexpr char kDropout[] = "native_dropout(train=True)";

class OwnAlgorithm : public testing::TestWithParam<Sampler> {};

TEST_P(OwnAlgorithm, Passes) {
  const Outputs run = CheckSampler(GetParam());
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_LT(20 * run.summary["unsupported"].get<int>(), run.summary["cases"]);
}

INSTANTIATE_TEST_SUITE_P(
    Each, OwnAlgorithm,
    testing::Values(Sampler{"rand", "rand"}, Sampler{"randint", kRandint},
                    Sampler{"randn", "randn"}, Sampler{"dropout", kDropout},
                    Sampler{"empty_strided", "empty_strided"}),
    NameOf);

class WrongDraw : public testing::TestWithParam<Sampler> {};

TEST_P(WrongDraw, IsFound) {
  const Outputs run = CheckSampler(GetParam());
  ASSERT_FALSE(run.New().empty()) << run.out << run.err;
  EXPECT_THAT(run.ReportOf(run.New()[0]), HasSubstr(GetParam().complaint));
}

INSTANTIATE_TEST_SUITE_P(
    Each, WrongDraw,
    testing::Values(
        Sampler{"rand_skewed", "rand", "uniformly distributed"},
        Sampler{"rand_unseeded", "rand", "two seeds gave the same result"},
        Sampler{"randint_inclusive", kRandint, "in the half-open range"},
        Sampler{"randn_shifted", "randn", "normally distributed"},
        Sampler{"randn_wide", "randn", "normally distributed"},
        Sampler{"dropout_too_rare", kDropout,
                "as frequent as their probability"},
        Sampler{"dropout_unscaled", kDropout, "input * mask / (1 - p)"},
        Sampler{"empty_contiguous", "empty_strided", "has strides"},
        Sampler{"empty_oversized", "empty_strided", "bytes where"}),
    NameOf);

}  // namespace
}  // namespace opsieve::test
