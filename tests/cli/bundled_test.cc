// The bundled kernels as back ends, and the bugs that can be planted in them.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using ::testing::HasSubstr;

Ran Bench(const Words& arguments) {
  return Run(Words{"python", SourceFolder() / "bench/main.py",
                   OpsieveBinary().parent_path().parent_path()} +
             arguments);
}

TEST(Bundled, ShadersPassEveryProperty) {
  const Outputs run = OpsieveWithOut({"check", "--cases", "200"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_EQ(run.summary["ops"].size(), 59);
  EXPECT_LT(20 * run.summary["unsupported"].get<int>(), run.summary["cases"]);
}

TEST(Bundled, MayResampleAsEitherOfLibTorchsKernelsDoes) {
  // LibTorch goes by the scale here, and by the ratio for a narrower image.
  const Path file = NewFile("case.json", R"({"version": 1,
      "op": "aten::upsample_nearest2d.vec", "args": {"output_size": null,
      "input": {"dtype": "float32", "sizes": [1, 1, 3, 126],
                "fill": {"regime": "sequence"}},
      "scale_factors": {"floats": [1.01, 1.0]}}})");
  const Ran ran = Opsieve({"replay", "--backend", "vulkan", file});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

TEST(Bundled, ALostDeviceIsOneFinding) {
  const Path out = NewFolder();
  const Ran ran =
      test::Run({"env", "LD_PRELOAD=" + Library("lost_device"), OpsieveBinary(),
                 "check", "--op", "neg", "--cases", "300", "--out", out});
  EXPECT_EQ(ran.status, 1) << ran.out << ran.err;
  EXPECT_THAT(ran.out,
              HasSubstr("1 new finding:\n  aten::neg on vulkan: crash: "
                        "the Vulkan device is lost"));
}

TEST(Bundled, SaysWhenThereIsNoValidationLayer) {
  const Ran ran = test::Run({"env", "VK_LOADER_LAYERS_DISABLE=~all~",
                             OpsieveBinary(), "check", "--op", "neg", "--cases",
                             "200", "--out", NewFolder()});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out,
              HasSubstr("the Vulkan validation layer is not installed"));
}

TEST(StopAfter, EndsARunAtItsFirstFinding) {
  const Outputs run =
      OpsieveWithOut({"fuzz", "--load", Library("buggy"), "--op", "buggy::neg",
                      "--time", "1h", "--stop-after", "1"});
  EXPECT_EQ(run.status, 1);
  ASSERT_EQ(run.New().size(), 1);
  EXPECT_TRUE(run.New()[0]["found_at"].is_number());
}

TEST(PlantedBugs, AllApplyToTheKernels) {
  const Ran ran = Bench({"--list"});
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_GE(std::ranges::count(ran.out, '\n'), 50);
}

TEST(PlantedBugs, AreFoundAsWhatTheyAre) {
  const Ran ran =
      Bench({"--time", "300", "bound-is-off-by-one", "sum-adds-padding",
             "no-barrier-between-dispatches", "sub-ignores-alpha"});
  EXPECT_THAT(ran.out, HasSubstr("and opsieve 4 within")) << ran.err;
  for (const char* row :
       {"bound-is-off-by-one .* stray_write",
        "no-barrier-between-dispatches .* missed .* internal_error",
        "sub-ignores-alpha .* caught .* values"}) {
    EXPECT_THAT(ran.out, testing::ContainsRegex(row));
  }
}

}  // namespace
}  // namespace opsieve::test
