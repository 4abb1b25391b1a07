// --like and --domain on kernels with argument lists of their own.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::HasSubstr;

constexpr char kLastDim[] = "aten::_softmax(dim=-1, half_to_float=False)";

TEST(Like, BindsByNameThenByPositionAndType) {
  const std::pair<const char*, const char*> kernels[] = {
      {"own::softmax_last", kLastDim},
      {"own::softmax_into", "aten::_softmax(half_to_float=False)"},
      {"own::sum_one_dim", "aten::sum.dim_IntList"},
      {"own::scaled_add", "aten::add.Tensor"},
      {"own::neg_in_place", "aten::neg"}};
  for (const auto& [op, like] : kernels) {
    const Outputs run =
        CheckOp("own_arguments", op,
                {"--like", like, "--dtype", "float32", "--cases", "2000"});
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_LT(run.summary["unsupported"], 40) << run.out;
  }
}

TEST(Like, TheWrongTwinIsAFinding) {
  EXPECT_EQ(CheckOp("own_arguments", "own::softmax_into",
                    {"--like", "aten::_log_softmax(half_to_float=False)"})
                .status,
            1);
}

TEST(Like, PairsUpWithOperators) {
  const Outputs run = CheckOp(
      "own_arguments", "own::softmax_last",
      {"--like", kLastDim, "--op", "own::neg_in_place", "--like", "aten::neg"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_EQ(run.summary["ops"].size(), 2);
}

TEST(Like, OperatorsWithNoTwinAreSkippedAloud) {
  const Outputs run = OpsieveWithOut(
      {"check", "--load", Library("own_arguments"), "--load", Library("buggy"),
       "--op", "own::s*", "--op", "buggy::neg", "--layout", "contiguous"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.out, HasSubstr("skipped: own::scaled_add needs --like"));
  EXPECT_EQ(run.summary["skipped"].size(), 4);
}

TEST(Domain, KeepsEveryCaseInside) {
  const Words domain = {"--like",   kLastDim,     "--dtype", "float16",
                        "--layout", "contiguous", "--domain"};
  const Outputs inside = CheckOp("own_arguments", "own::narrow",
                                 domain + Words{"rank=2, size[-1]%8=0"});
  EXPECT_EQ(inside.status, 0) << inside.out;
  EXPECT_EQ(inside.summary["cases"], 1000);
  EXPECT_EQ(inside.summary["unsupported"], 0);
  // And shrinking stays inside too.
  const Outputs wider = CheckOp("own_arguments", "own::narrow",
                                domain + Words{"rank=2, size[-1]%4=0"});
  ASSERT_EQ(wider.New().size(), 1) << wider.out;
  EXPECT_EQ(wider.CaseOf(wider.New()[0]).tensor("self").sizes, (Dims{1, 4}));
}

}  // namespace
}  // namespace opsieve::test
