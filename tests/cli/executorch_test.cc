// The ExecuTorch plug-in and its known findings. Tests that need the plug-in
// are skipped unless OPSIEVE_EXECUTORCH names it.

#include <cstdlib>
#include <set>

#include "absl/strings/str_split.h"
#include "core/case_json.h"
#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::HasSubstr;

Path KnownFolder() { return SourceFolder() / "plugins/executorch/known"; }

std::set<std::string> KnownIds() {
  std::set<std::string> ids;
  for (const auto& folder : std::filesystem::directory_iterator(KnownFolder()))
    ids.insert(folder.path().filename());
  return ids;
}

TEST(ExecuTorchFindings, AreValidCallsThatLibTorchGetsRight) {
  const Outputs run =
      OpsieveWithOut({"replay", KnownFolder(), "--backend", "cpu", "--no-known",
                      "--known", KnownFolder()});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_EQ(run.summary["cases"], KnownIds().size());
  EXPECT_EQ(run.summary["unsupported"], 0);
  EXPECT_EQ(run.summary["findings"], Json::array());
}

class ExecuTorch : public testing::Test {
 protected:
  void SetUp() override {
    const char* plugin = std::getenv("OPSIEVE_EXECUTORCH");
    if (plugin == nullptr) GTEST_SKIP() << "OPSIEVE_EXECUTORCH is not set";
    on_ = {"--load", plugin, "--backend", "executorch-vulkan"};
  }

  std::vector<Case> Generated(const std::string& op) const {
    const Ran ran = Opsieve(Words{"gen", "--op", op, "--cases", "300"} + on_);
    std::vector<Case> cases;
    for (const std::string_view line :
         absl::StrSplit(ran.out, '\n', absl::SkipEmpty()))
      cases.push_back(ParseCase(line).value());
    EXPECT_EQ(cases.size(), 300) << ran.err;
    return cases;
  }

  Outputs Replay(const Case& c) const {
    return OpsieveWithOut(
        Words{"replay", NewFile("case.json", Pretty(ToJson(c)))} + on_);
  }

  static Case KnownCase(const std::string& id) {
    return ParseCase(ReadFile(KnownFolder() / id / "case.json").value())
        .value();
  }

  Words on_;
};

TEST_F(ExecuTorch, ShowsEachKnownFinding) {
  const Outputs run = OpsieveWithOut(
      Words{"replay", KnownFolder(), "--known", KnownFolder()} + on_);
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  std::set<std::string> shown;
  for (const Json& finding : run.summary["findings"])
    shown.insert(finding["id"]);
  EXPECT_EQ(shown, KnownIds());
}

TEST_F(ExecuTorch, GeneratesEveryClaimedPlacementForAllTensorsAlike) {
  std::set<std::pair<Storage, Packing>> placements;
  int prepacked = 0;
  int resized = 0;
  for (const Case& c : Generated("add.Tensor")) {
    placements.insert({c.out.placement->storage, c.out.placement->packing});
    for (const Tensor* tensor : c.tensors()) {
      EXPECT_EQ(tensor->placement->storage, c.out.placement->storage);
      EXPECT_EQ(tensor->placement->packing, c.out.placement->packing);
      prepacked += tensor->placement->prepacked;
      resized += tensor->is_resized();
    }
  }
  EXPECT_EQ(placements.size(), 6);
  EXPECT_GT(prepacked, 20);
  EXPECT_GT(resized, 20);
}

TEST_F(ExecuTorch, KeepsToTheRegistrysChecks) {
  for (const Case& c : Generated("convolution")) {
    const Tensor& input = c.tensor("input");
    EXPECT_TRUE(input.rank() != 4 || input.sizes[0] == 1);
    EXPECT_EQ(input.placement->storage, Storage::kTexture3d);
    EXPECT_TRUE(c.tensor("weight").placement->prepacked);
  }
  for (const Case& c : Generated("flip")) {
    EXPECT_FALSE(c.tensor("self").is_resized());
    EXPECT_LE(c.tensor("self").rank(), 4);
  }
}

TEST_F(ExecuTorch, FindsAndNamesAFaultThatNeedsResizing) {
  const Outputs run =
      OpsieveWithOut(Words{"check", "--op", "split_with_sizes_copy", "--dtype",
                           "float32", "--domain", "size=1..", "--property",
                           "agreement", "--cases", "40", "--jobs", "1"} +
                     on_);
  ASSERT_FALSE(run.New().empty()) << run.out;
  EXPECT_THAT(run.out, HasSubstr("built larger by"));
  EXPECT_THAT(run.out, HasSubstr("resized = true"));

  Case c = KnownCase("split-not-resized");
  EXPECT_EQ(Replay(c).status, 1);
  c.tensors()[0]->placement->headroom.clear();
  EXPECT_EQ(Replay(c).status, 0);
}

TEST_F(ExecuTorch, CountsWhatItsPartitionerDeclines) {
  Case c = KnownCase("gelu-always-tanh");
  c.tensors()[0]->dtype = DType::kBFloat16;
  const Json counts = Replay(c).summary["ops"][0];
  EXPECT_EQ(counts["unsupported"], 1);
  EXPECT_THAT(Compact(counts["unsupported_reasons"]),
              HasSubstr("its partitioner declines"));
}

TEST_F(ExecuTorch, IsNotBlamedForACrashOfTheReference) {
  Case c = KnownCase("floor-divide-of-integers-truncates");
  c.Set("rounding_mode", "trunc");
  c.tensors()[0]->values = {int64_t{INT32_MIN}};
  c.tensors()[1]->values = {int64_t{-1}};
  const Outputs run = Replay(c);
  ASSERT_EQ(run.summary["cases"], 1);
  for (const Json& finding : run.summary["findings"])
    EXPECT_TRUE(finding["backend"] == "cpu" || finding["property"] != "crash")
        << finding;
}

TEST_F(ExecuTorch, RefusesAStorageThatIsNotClaimed) {
  const Ran ran =
      Opsieve(Words{"check", "--op", "mm", "--layout", "texture2d"} + on_);
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("only for buffer, texture3d"));
}

TEST_F(ExecuTorch, PassesWhereItIsRight) {
  const Outputs run = OpsieveWithOut(
      Words{"check", "--op", "mm", "--op", "sigmoid", "--op", "clone",
            "--domain", "size=1..", "--cases", "30", "--jobs", "1"} +
      on_);
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_LT(run.summary["unsupported"], 30);
}

}  // namespace
}  // namespace opsieve::test
