// LibTorch devices as back ends, through two PrivateUse1 devices.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Words On(const std::string& device) {
  return {"--load", Library(device + "_device"), "--backend", device, "--jobs",
          "1"};
}

Outputs CheckOnDevice(const std::string& device, const Words& ops,
                      const Words& more = {"--dtype", "float32", "--cases",
                                           "150"}) {
  Words words = Words{"check"} + On(device) + more;
  for (const std::string& op : ops) words = words + Words{"--op", op};
  return OpsieveWithOut(words);
}

// Attention at its usual sizes would take most of the tests' time.
const Words kSmallAttention = {"--cases", "60", "--domain",
                               "keys.size=1..9, queries.size=1..9, "
                               "batch.size=1..2, heads.size=1..2"};

TEST(Device, RightKernelsViewsFactoriesAndOutFormsPass) {
  const Outputs run =
      CheckOnDevice("toy", {"relu", "exp", "mm", "permute", "add.out",
                            "mul_.Tensor", "arange", "randn"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_LT(run.summary["unsupported"], 100) << run.out;
}

TEST(Device, SaysWhichOperatorsOnlyFellBack) {
  // sin has the fallback as its kernel, and exp reaches it by its out= form.
  // cos has a kernel of its own, and a view needs none.
  const Outputs run =
      CheckOnDevice("vault", {"sin", "cos", "exp", "permute", "mean"});
  EXPECT_THAT(run.summary["only_fell_back"],
              ElementsAre("aten::sin", "aten::exp", "aten::mean"));
  EXPECT_THAT(run.out, HasSubstr("3 operators only fell back to the CPU"));
  EXPECT_THAT(CheckOnDevice("toy", {"matmul"}).out,
              HasSubstr("fell back for part of the work: aten::matmul"));
}

TEST(Device, IsNotBlamedForTheCpuKernelThatItFallsBackTo) {
  // The CPU's gives NaN for a large negative real part.
  const Outputs run =
      CheckOnDevice("toy", {"sigmoid"}, {"--no-known", "--dtype", "complex64"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_THAT(run.summary.dump(), HasSubstr("a CPU kernel that fails on it"));
}

struct Planted {
  const char* op;
  const char* kind;
  const char* repro_says;
};

void PrintTo(const Planted& bug, std::ostream* out) { *out << bug.op; }

class PlantedOnDevice : public testing::TestWithParam<Planted> {};

TEST_P(PlantedOnDevice, IsFound) {
  const auto [op, kind, repro_says] = GetParam();
  const Outputs run = CheckOnDevice("vault", {op});
  ASSERT_THAT(run.Kinds(), ElementsAre(kind)) << run.out;
  if (repro_says == nullptr) return;
  EXPECT_THAT(RunPythonRepro(run.FolderOf(run.New()[0])).err,
              HasSubstr(repro_says));
}

INSTANTIATE_TEST_SUITE_P(
    Bugs, PlantedOnDevice,
    testing::ValuesIn<std::vector<Planted>>({
        {"neg", "agreement values", "AssertionError: at"},
        {"floor", "memory stray_write", "AssertionError: wrote outside"},
        {"trunc", "memory stray_write"},
        {"tanh.out", "memory stray_write"},
        {"vault::ceil", "memory unwritten", "AssertionError: the result dep"},
        {"sign", "memory input_changed"},
        {"sqrt", "crash signal", "vault error: device-side assert"},
        {"frac", "crash internal_error"},
        {"_softmax", "errors accepted"},
        {"sigmoid", "gradient values"},
    }));

TEST(Device, CppReproSeesAStrayWrite) {
  const Outputs run = CheckOnDevice("vault", {"floor"});
  ASSERT_EQ(run.New().size(), 1) << run.out;
  EXPECT_THAT(RunCppRepro(run.FolderOf(run.New()[0])).err,
              HasSubstr("wrote outside a tensor"));
}

TEST(Device, AnAssertOnAnInvalidCaseIsARefusalAndIsRationed) {
  const Outputs run = CheckOnDevice("vault", {"index_select"},
                                    {"--dtype", "float32", "--cases", "2000"});
  EXPECT_EQ(run.status, 0) << run.out;
  const Json& op = run.summary["ops"][0];
  EXPECT_GE(op["refused_by_assert"], 1);
  EXPECT_LE(op["refused_by_assert"], 12);
  EXPECT_GT(op["avoided"], op["refused_by_assert"]);
  EXPECT_EQ(op["cases"].get<int>() + op["avoided"].get<int>(), 2000);
}

TEST(Device, MayAddInAnyOrderAndCompileOnFirstUse) {
  const Outputs run = CheckOnDevice(
      "vault", {"sum", "cos"},
      {"--dtype", "float32", "--cases", "150", "--timeout", "100ms"});
  EXPECT_EQ(run.status, 0) << run.out;
}

TEST(Device, MayKeepStatisticsInFloat32) {
  const Outputs run = CheckOnDevice("vault", {"native_layer_norm"},
                                    {"--dtype", "float16", "--cases", "100"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_GT(run.summary["ops"][0]["on_device"], 50);
}

TEST(Device, AttentionWithNoCpuKernelIsHeldToItsDefinition) {
  const Outputs right = CheckOnDevice(
      "vault", {"_scaled_dot_product_flash_attention"}, kSmallAttention);
  EXPECT_EQ(right.status, 0) << right.out;
  EXPECT_EQ(right.summary["unsupported"], 0) << right.out;
  EXPECT_THAT(
      CheckOnDevice("vault", {"_scaled_dot_product_efficient_attention"},
                    kSmallAttention)
          .Kinds(),
      Contains("agreement values"));
}

TEST(Device, CanBeChosen) {
  EXPECT_THAT(
      CheckOnDevice("vault", {"sum"}, {"--device", "1", "--cases", "50"}).out,
      HasSubstr("vault:1"));
  const Ran run =
      Opsieve(Words{"check", "--op", "sum", "--device", "2"} + On("vault"));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("a number from 0 to 1"));
}

TEST(Device, CudaSaysWhatItLacks) {
  const Ran run = test::Run({"env", "CUDA_VISIBLE_DEVICES=", OpsieveBinary(),
                             "check", "--backend", "cuda", "--op", "neg"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::ContainsRegex("is CPU-only|an NVIDIA GPU"));
}

}  // namespace
}  // namespace opsieve::test
