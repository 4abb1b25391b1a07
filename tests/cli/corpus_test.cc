// The bundled samples pass, and LibTorch shows only the known findings.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

TEST(Samples, PassOnTheBundledShaders) {
  const Outputs run =
      OpsieveWithOut({"replay", CorpusFolder() / "samples", "--backend",
                      "vulkan", "--validate", "--timeout", "60s"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_EQ(run.summary["ops"].size(),
            ParseJson(Opsieve({"list", "--json"}).out)->size());
  // Some are documented for other dtypes, which the shaders do not have.
  for (const Json& op : run.summary["ops"]) {
    for (const auto& reason : op["unsupported_reasons"].items()) {
      EXPECT_EQ(reason.key(), "a dtype other than float32 and float16");
    }
  }
}

TEST(Samples, PassOnCpu) {
  const Outputs run = OpsieveWithOut({"replay", CorpusFolder() / "samples",
                                      "--backend", "cpu", "--timeout", "60s"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_GT(run.summary["cases"], 9000);
  // Some are documented for dtypes that only other back ends have.
  for (const Json& op : run.summary["ops"]) {
    EXPECT_LT(op["unsupported"], op["cases"]) << op;
    for (const auto& reason : op["unsupported_reasons"].items()) {
      EXPECT_THAT(reason.key(),
                  testing::StartsWith("the reference refuses it"));
    }
  }
}

TEST(Samples, RunWhereverTheirOperatorIsRegistered) {
  for (const char* op : {"prims::var", "torchvision::nms"}) {
    const Outputs replayed =
        OpsieveWithOut({"replay", CorpusFolder() / "samples", "--load",
                        Library("elsewhere"), "--op", op});
    EXPECT_EQ(replayed.status, 0) << replayed.out << replayed.err;
    const Outputs checked =
        CheckOp("elsewhere", op, {"--property", "memory", "--cases", "300"});
    EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
    const Json& counts = checked.summary["ops"][0];
    EXPECT_GE(100 * counts["accepted"].get<int>(),
              99 * counts["meant_valid"].get<int>())
        << counts;
  }
}

TEST(LibTorch, HasNoFindingButTheKnownOnes) {
  const Outputs run =
      OpsieveWithOut({"check", "--backend", "cpu", "--cases", "300"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_LT(20 * run.summary["inconclusive"].get<int>(), run.summary["cases"]);
  const Json listed =
      ParseJson(Opsieve({"list", "--json", "--backend", "cpu"}).out).value();
  int64_t meant_valid = 0;
  int64_t accepted = 0;
  for (size_t i = 0; i < listed.size(); ++i) {
    const Json& op = run.summary["ops"][i];
    ASSERT_EQ(op["op"], listed[i]["op"]);
    if (listed[i]["generator"] != "sampled") continue;
    meant_valid += op["meant_valid"].get<int64_t>();
    accepted += op["accepted"].get<int64_t>();
  }
  EXPECT_GT(10 * accepted, 9 * meant_valid);
  EXPECT_GE(std::ranges::count_if(listed,
                                  [](const Json& op) {
                                    return op["form"] == "functional" &&
                                           op["generator"] == "written";
                                  }),
            350);
}

}  // namespace
}  // namespace opsieve::test
