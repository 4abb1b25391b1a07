// Each mistake gets one clear line and status 2.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

void ExpectError(const Ran& ran, std::string_view text) {
  EXPECT_EQ(ran.status, 2) << ran.out << ran.err;
  EXPECT_THAT(ran.err, testing::HasSubstr(std::string(text)));
  EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
}

Ran ReplayText(std::string_view text) {
  return Opsieve({"replay", NewFile("case.json", text)});
}

Ran ReplayNeg(std::string_view self) {
  return ReplayText(absl::StrCat(
      R"({"version": 1, "op": "aten::neg", "args": {"self": )", self, "}}"));
}

TEST(UsageErrors, Selection) {
  ExpectError(Opsieve({"check", "--op", "aten::sofmax"}),
              "did you mean aten::_softmax");
  ExpectError(Opsieve({"check", "--op", "nothing::*"}),
              "no operator matches nothing::*");
  ExpectError(Opsieve({"check", "--op", "aten::neg.out"}),
              "--backend cpu does");
  ExpectError(Opsieve({"check", "--backend", "metal"}),
              "unknown back end \"metal\"");
  ExpectError(Opsieve({"check", "--dtype", "fp32"}),
              "--dtype: \"fp32\" is not one of float32");
  ExpectError(Opsieve({"check", "--dtype", "int8"}),
              "takes only float32, float16");
  ExpectError(Opsieve({"check", "--layout", "gapped"}), "not strides");
  ExpectError(Opsieve({"check", "--property", "speed"}), "--property");
  ExpectError(Opsieve({"check", "--op", "aten::mm", "--domain", "rank=3"}),
              "has no valid case");
  ExpectError(Opsieve({"check", "--op", "aten::mm", "--domain", "rank=two"}),
              "in \"rank=two\"");
  ExpectError(Opsieve({"check", "--op", "aten::mm", "--shard", "2/2"}),
              "shard 2 is empty");
  ExpectError(Opsieve({"check", "--shard", "3/2"}), "--shard");
}

TEST(UsageErrors, Flags) {
  ExpectError(Opsieve({}), "give a command");
  ExpectError(Opsieve({"check", "--cases", "0"}), "--cases");
  ExpectError(Opsieve({"fuzz", "--time", "soon"}), "--time");
  ExpectError(Opsieve({"check", "--timeout", "nan"}), "--timeout");
  for (const char* flag : {"--relative-error", "--absolute-error"}) {
    for (const char* value : {"nan", "1.5", "small"})
      ExpectError(Opsieve({"check", flag, value}), flag);
  }
  ExpectError(Opsieve({"import-samples", "--dtype", "int8"}), "--dtype");
  ExpectError(Opsieve({"import-samples", "--op", "linalg_*"}), "--out");
  ExpectError(Opsieve({"fuzz", "--cases", "9", "--ray", "auto"}), "--ray");
  ExpectError(Opsieve({"fuzz", "--tiem", "1s"}), "--tiem");
}

TEST(UsageErrors, Libraries) {
  ExpectError(Opsieve({"check", "--load", "missing.so"}),
              "cannot load missing.so");
  ExpectError(Opsieve({"check", "--load", NewFile("text.so", "no library")}),
              "cannot load");
  const std::string library = ReadFile(Library("buggy")).value();
  for (const size_t bytes : {0, 20, 64})
    ExpectError(Opsieve({"check", "--load",
                         NewFile("cut.so", library.substr(0, bytes))}),
                "cannot load");
}

TEST(UsageErrors, Like) {
  const auto like = [](const char* op, const char* twin) {
    return Opsieve({"check", "--load", Library("own_arguments"), "--op", op,
                    "--like", twin});
  };
  ExpectError(like("own::needs_more", "aten::_softmax"),
              "nothing to pass for its str mode; it does not take int dim");
  ExpectError(like("own::softmax_last", "aten::_softmax(dm=1)"),
              "no argument \"dm\"");
  ExpectError(like("own::softmax_last", "aten::_softmax(dim='x')"),
              "takes int for \"dim\"");
  ExpectError(like("own::softmax_last", "aten::_softmax(dim"),
              "is not of the form");
  ExpectError(like("own::softmax_last", "aten::_sotfmax"), "did you mean");
}

TEST(UsageErrors, NoVulkanDevice) {
  ExpectError(test::Run({"env", "VK_DRIVER_FILES=/nonexistent", OpsieveBinary(),
                         "check"}),
              "Vulkan");
  ExpectError(Opsieve({"check", "--device", "no such card"}), "no such card");
}

TEST(UsageErrors, UnwritableOut) {
  ExpectError(Opsieve({"check", "--op", "aten::neg", "--out",
                       NewFile("file", "") / "out"}),
              "cannot write");
  ExpectError(Opsieve({"fuzz", "--op", "aten::neg", "--out", "/proc/self"}),
              "cannot write");
}

TEST(UsageErrors, CaseFiles) {
  ExpectError(Opsieve({"replay", "missing.json"}), "cannot read missing.json");
  ExpectError(Opsieve({"replay", NewFolder()}), "has no case");
  ExpectError(Opsieve({"replay", NewFile("notes", "hello")}),
              "neither a case file nor");
  ExpectError(ReplayText(""), "case.json: not valid JSON");
  ExpectError(ReplayText(R"({"version": 1, "op": "aten::ne)"),
              "not valid JSON");
  ExpectError(ReplayText(R"({"version": 2, "novelty": 1})"),
              "format version 2 is newer");
  ExpectError(ReplayText(std::string(100'000, '[')), "nested past the limit");
  ExpectError(ReplayText(R"({"version": 1, "op": "aten::neg", "args": {}})"),
              "needs Tensor for \"self\"");
  ExpectError(ReplayText(R"({"version": 1, "op": "own::x", "args": {}})"),
              "--load");
  ExpectError(
      ReplayText(
          R"({"version": 1, "op": "aten::from_file", "args": {"filename": "x"}})"),
      "touches files");
  ExpectError(
      ReplayText(
          R"({"version": 1, "op": "aten::set_", "like": "aten::neg", "args": {}})"),
      "is ATen's");
  ExpectError(ReplayNeg("3"), "needs Tensor for \"self\", not 3");
  ExpectError(ReplayNeg(R"({"dtype": "int8", "size": [1]})"),
              "args.self: unknown key \"size\"");
  ExpectError(ReplayNeg(R"({"dtype": "int8", "sizes": [1], "values": [300]})"),
              "300 does not fit int8");
  ExpectError(ReplayNeg(R"({"dtype": "int8", "sizes": [2], "values": [1]})"),
              "1 values for 2 elements");
  ExpectError(
      ReplayNeg(
          R"({"dtype": "int8", "sizes": [2], "strides": [-1], "values": [1, 2]})"),
      "negative");
  ExpectError(
      ReplayNeg(
          R"({"dtype": "int8", "sizes": [4294967296, 4294967296], "fill": {"regime": "ones"}})"),
      "past the limit");
}

TEST(UsageErrors, KnownFiles) {
  const Path file = NewFile(
      "known.json",
      R"({"version": 1, "findings": [{"id": "a", "backend": "cpu", "op": "aten::neg",
      "property": "agreement", "symptom": "values", "when": [["self.rnak = 1"]]}]})");
  ExpectError(
      Opsieve({"check", "--known", file}),
      "known.json: findings[0].when[0][0]: \"self.rnak\" is not a trait");
}

}  // namespace
}  // namespace opsieve::test
