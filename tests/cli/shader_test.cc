#include "tests/support/shader.h"

#include <gmock/gmock.h>

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

Outputs CheckShader(const Path& manifest, const Words& more = {}) {
  return OpsieveWithOut(
      Words{"check", "--load", manifest, "--cases", "200", "--jobs", "1"} +
      more);
}

void ExpectPasses(const Path& manifest, const Words& more = {"--validate"}) {
  const Outputs run = CheckShader(manifest, more);
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_LT(run.summary["unsupported"], 50) << run.out;
}

// Returns the report of the first finding.
std::string ExpectFinds(const Path& manifest, const std::string& kind) {
  const Outputs run = CheckShader(manifest);
  EXPECT_EQ(run.status, 1) << run.out << run.err;
  EXPECT_THAT(run.Kinds(), Contains(kind)) << run.out;
  return run.New().empty() ? "" : run.ReportOf(run.New()[0]);
}

TEST(Shader, FindsAWritePastTheEndAndShrinksAndReplaysIt) {
  const Path manifest = ScaleShader(
      {{"i >= count", "i > count"}, {"x[i]", "x[min(i, count - 1)]"}});
  const Outputs run = CheckShader(manifest);
  ASSERT_EQ(run.Kinds(), Words{"memory stray_write"}) << run.out << run.err;
  const Json finding = run.New()[0];
  EXPECT_EQ(finding["message"], "wrote outside y, at scale.comp:9");
  EXPECT_EQ(run.CaseOf(finding).tensor("x").numel(), 1);
  const Path file = run.FolderOf(finding) / "case.json";
  EXPECT_EQ(Opsieve({"replay", "--load", manifest, file}).status, 1);
  EXPECT_EQ(Opsieve({"replay", "--load", ScaleShader({}), file}).status, 0);
}

TEST(Shader, FindsAWriteFarBeforeTheStart) {
  ExpectFinds(
      ScaleShader({{"factor;\n}", "factor; if (i == 5) y[i - 100000] = 0;}"}}),
      "memory stray_write");
}

TEST(Shader, FindsAStrayReadEvenIfItsValueIsDropped) {
  const Edits overread = {{"if (i >=", "float v = x[i]; if (i >="},
                          {"= x[i] *", "= v *"}};
  EXPECT_THAT(ExpectFinds(ScaleShader(overread), "memory stray_read"),
              HasSubstr("read outside x, at scale.comp:8"));
  ExpectPasses(ScaleShader(overread, R"({"may_overread": true})"));
}

TEST(Shader, ThatMayOverreadMustStillIgnoreWhatItRead) {
  const Outputs run = CheckShader(
      ScaleShader({{"* factor", "* factor + 0.5 * (x[count] - x[count + 1])"}},
                  R"({"may_overread": true})"));
  EXPECT_EQ(run.status, 1) << run.out << run.err;
  ExpectFinds(
      ScaleShader({{"i >= count", "i > count"}}, R"({"may_overread": true})"),
      "memory stray_write");
}

TEST(Shader, FindsUnwrittenOutputs) {
  ExpectFinds(ScaleShader({}, R"json({"grid": "n / 8"})json"),
              "memory unwritten");
}

TEST(Shader, FindsAChangedInput) {
  ExpectFinds(ScaleShader({{"y[i] = x[i] * ", "y[i] = x[i] *= "}}),
              "memory input_changed");
}

TEST(Shader, FindsWrongValuesUnlessTheyAreDeclared) {
  const Edits off = {{"* factor", "* factor * 1.001"}};
  ExpectFinds(ScaleShader(off), "agreement values");
  ExpectPasses(ScaleShader(off, R"({"precision": {"relative": 0.002}})"));
}

TEST(Shader, GetsNonFiniteInputsOnlyIfItClaimsThem) {
  const Edits drops_nan = {
      {"x[i] * factor",
       "(floatBitsToUint(x[i]) << 1 > 0xff000000u ? 0 : x[i]) * factor"}};
  ExpectPasses(ScaleShader(drops_nan, R"({"precision": {"exact": true}})"), {});
  ExpectFinds(
      ScaleShader(drops_nan,
                  R"({"precision": {"non_finite": true, "exact": true}})"),
      "agreement values");
}

TEST(Shader, TakesStridesAndOffsetsInAUniformBlockOfAnotherSet) {
  const Edits strided = {
      {"layout(push_constant) uniform Push {",
       "layout(set = 1, binding = 3) uniform U { uvec2 steps; uint start[2];"},
      {"y[i] = x[i]", "y[start[1] + i * steps.y] = x[start[0] + i * steps.x]"}};
  const auto keys = [](std::string_view step) {
    return absl::StrCat(R"({"push": null, "let": {"step": ")", step, R"("},
      "signature": "y: Out[n], x: [n], factor: float in [-4, 4] where layout=gapped|offset",
      "bindings": {"0": "x", "1": "y", "1.3": {"steps": ["x.stride[0]", "step"],
        "start": ["x.offset", "y.offset"], "count": "n", "factor": "factor"}}})");
  };
  ExpectPasses(ScaleShader(strided, keys("y.stride[0]")));
  ExpectFinds(ScaleShader(strided, keys("1")), "memory stray_write");
}

TEST(Shader, GetsTheFeaturesThatItAsksFor) {
  const Edits edits = {
      {"450", R"(450
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      #extension GL_KHR_shader_subgroup_arithmetic : require)"},
      {"float x[]", "int8_t x[]"},
      {"float y[]", "float16_t y[]"},
      {"uint count", "uint64_t count"},
      {"x[i] * factor", "float16_t(x[i]) * float16_t(subgroupMax(factor))"}};
  ExpectPasses(ScaleShader(
      edits,
      R"({"signature": "y: Out[n], x: [n] int8, factor: float in [1, 4] where dtype=float16"})"));
}

TEST(Shader, MayBeOptimisedSpirvWithNoNames) {
  const Path manifest =
      ScaleShader({{"i >= count", "i > count"}},
                  R"({"shader": "scale.spv", "push": ["n", "factor"]})");
  const Path folder = manifest.parent_path();
  ASSERT_EQ(test::Run({"glslc", "-O", folder / "scale.comp", "-o",
                       folder / "scale.spv"})
                .status,
            0);
  EXPECT_THAT(ExpectFinds(manifest, "memory stray_write"),
              HasSubstr("wrote outside y\n"));
}

TEST(Shader, MayHaveAnOperatorAsItsReference) {
  ExpectPasses(ScaleShader({}, R"({"reference": "aten::mul.Scalar"})"), {});
  ExpectPasses(
      ScaleShader({{"* factor", "* 2"}},
                  R"json({"reference": "aten::mul.Scalar(other=2)"})json"),
      {});
  const char* custom = R"({"reference": "counted::neg"})";
  ExpectPasses(ScaleShader({{"* factor", "* -1"}}, custom),
               {"--load", Library("counted")});
  EXPECT_EQ(CheckShader(ScaleShader({}, custom), {"--load", Library("counted")})
                .status,
            1);
}

TEST(Shader, ReadsFilesAsWindowsSavesThem) {
  const Path manifest = ScaleShader(
      {{"#version 450", "\xEF\xBB\xBF#version 450\r\n#include \"f.glsl\""},
       {"\n", "\r\n"},
       {"* factor", "* F"}},
      R"({"include": ["my headers"], "defines": {"ONE": 1}})");
  ASSERT_TRUE(WriteFile(manifest.parent_path() / "my headers/f.glsl",
                        "\xEF\xBB\xBF#define F factor * ONE\r\n")
                  .ok());
  ASSERT_TRUE(WriteFile(manifest, "\xEF\xBB\xBF" +
                                      absl::StrReplaceAll(*ReadFile(manifest),
                                                          {{"\n", "\r\n"}}))
                  .ok());
  ExpectPasses(manifest, {});
}

TEST(Shader, IsSteeredByItsBlocksAndReportsThoseNeverReached) {
  std::string branches = "float f = factor;\nif (count == 0) f = 0;\n";
  for (int size = 16; size < 48; ++size)
    absl::StrAppend(&branches, "if (count == ", size, ") f = -(-f);\n");
  const auto fuzz = [](const Edits& edits) {
    return OpsieveWithOut({"fuzz", "--load", ScaleShader(edits), "--cases",
                           "1500", "--jobs", "1", "--domain", "size=16..47"});
  };
  const auto corpus_size = [](const Outputs& run) {
    return FilesAt(run.folder / "corpus", [](const Path&) { return true; })
        ->size();
  };
  const Outputs branchy =
      fuzz({{"y[i] = x[i] * factor", branches + "y[i] = x[i] * f"}});
  ASSERT_EQ(branchy.status, 0) << branchy.out << branchy.err;
  EXPECT_GE(corpus_size(branchy), corpus_size(fuzz({})) + 10);
  EXPECT_THAT(*ReadFile(branchy.folder / "unreached.txt"),
              AllOf(HasSubstr("Coverage on shader: "),
                    HasSubstr("scale.comp:10: 1 of ")));
}

}  // namespace
}  // namespace opsieve::test
