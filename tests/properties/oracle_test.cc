// The oracle passes right kernels that round differently, and fails wrong ones.
// OPSIEVE_ORACLE_CASES sets how many cases the right ones get.

#include <cstdlib>

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::ElementsAre;

struct Kernel {
  std::string name;
  std::string like;
  bool sums = true;
};

void PrintTo(const Kernel& kernel, std::ostream* out) { *out << kernel.name; }

class Rounding : public testing::TestWithParam<Kernel> {
 protected:
  static Outputs Check(const std::string& form, const std::string& cases) {
    return CheckOp("rounding", form + "::" + GetParam().name,
                   {"--like", GetParam().like, "--dtype", "float32",
                    "--property", "agreement", "--cases", cases});
  }
};

TEST_P(Rounding, TheRightKernelPasses) {
  const char* cases = std::getenv("OPSIEVE_ORACLE_CASES");
  const Outputs run = Check("right", cases ? cases : "20000");
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_LT(20 * (run.summary["inconclusive"].get<int>() +
                  run.summary["unsupported"].get<int>()),
            run.summary["cases"]);
}

TEST_P(Rounding, TenBitInputsFail) {
  EXPECT_THAT(Check("ten_bits", "200").Kinds(),
              testing::Contains("agreement values"));
}

TEST_P(Rounding, ADroppedTermFails) {
  // A division has no terms, so that form of it is still right.
  EXPECT_EQ(Check("dropped_term", "200").Kinds().empty(), !GetParam().sums);
}

constexpr char kSum[] = "aten::sum.dim_IntList(dim=[-1])";

INSTANTIATE_TEST_SUITE_P(
    Each, Rounding,
    testing::Values(Kernel{"sum_forwards", kSum}, Kernel{"sum_backwards", kSum},
                    Kernel{"sum_pairwise", kSum},
                    Kernel{"online_softmax",
                           "aten::_softmax(dim=-1, half_to_float=False)"},
                    Kernel{"mean_by_reciprocal", "aten::mean.dim(dim=[-1])"},
                    Kernel{"div_by_reciprocal", "aten::div.Tensor", false},
                    Kernel{"mm_unfused", "aten::mm"},
                    Kernel{"mm_fused", "aten::mm"}),
    [](const auto& info) { return info.param.name; });

TEST(Oracle, ANormsBackwardMayMagnifyErrorsByATinyEps) {
  const Path file = NewFile("case.json", R"({"version": 1,
      "op": "aten::layer_norm", "args": {"normalized_shape": [1], "eps": 1e-12,
      "input": {"dtype": "float32", "sizes": [4, 1],
                "values": [0.64258814, 2.3288908, 0, -3.9088106]},
      "weight": {"dtype": "float32", "sizes": [1], "values": [0]},
      "bias": {"dtype": "float32", "sizes": [1], "values": [-3.4368134]}}})");
  const Ran ran = Opsieve({"replay", file});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

TEST(Oracle, ADeclaredErrorIsAllowed) {
  const Words ten_bits = {
      "--like", "aten::div.Tensor",    "--dtype", "float32", "--cases",
      "300",    "--flushes-subnormals"};
  EXPECT_THAT(CheckOp("rounding", "ten_bits::div_by_reciprocal",
                      ten_bits + Words{"--relative-error", "1e-5"})
                  .Kinds(),
              testing::Contains("agreement values"));
  const Path file =
      NewFile("case.json", R"({"version": 1, "op": "aten::div.Tensor", "args": {
      "self": {"dtype": "float32", "sizes": [], "values": [1.0009]},
      "other": {"dtype": "float32", "sizes": [], "values": [1]}}})");
  const Words replay = {"replay", file,
                        "--load", Library("rounding"),
                        "--op",   "ten_bits::div_by_reciprocal",
                        "--like", "aten::div.Tensor"};
  EXPECT_THAT(OpsieveWithOut(replay).Kinds(), ElementsAre("agreement values"));
  EXPECT_EQ(Opsieve(replay + Words{"--relative-error", "1e-3"}).status, 0);
}

}  // namespace
}  // namespace opsieve::test
