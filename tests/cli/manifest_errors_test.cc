#include <gmock/gmock.h>

#include "engine/manifest/manifest.h"
#include "tests/support/shader.h"

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string ErrorInManifest(const Path& path) {
  return std::string(Manifest::Read(ParseJson(*ReadFile(path)).value(), path)
                         .status()
                         .message());
}

TEST(ManifestErrors, NameTheKeyAndTheCause) {
  const Edits mistakes = {
      {R"({"gird": 1})", R"(unknown key "gird")"},
      {R"({"grid": null})", R"("grid" is missing)"},
      {R"({"grid": [1, 1, 1, 1]})", "grid: give one, two or three"},
      {R"({"grid": ["m"]})", "grid[0]: "},
      {R"({"shader": "none.comp"})", "none.comp"},
      {R"({"shader": "scale.json"})", "it has no #version line"},
      {R"({"entry": "start"})", R"(no compute entry point "start")"},
      {R"({"include": ["nowhere"]})", "include[0]: there is no folder"},
      {R"({"defines": {"T": {"type_of": "z"}}})", R"(has no tensor "z")"},
      {R"({"signature": "y: Out[n], x: [n"})", "column"},
      {R"({"signature": "y: [n], x: [n]"})", "Out or InOut"},
      {R"({"signature": "y: Out[n], x: [n] float16, factor: float"})",
       R"(binding 0 (X) of scale.comp holds float, but "x" may be float16)"},
      {R"({"bindings": ["x"]})", "nothing is given for binding 1 (Y)"},
      {R"({"bindings": ["x", "y", "x"]})",
       "bindings[2]: scale.comp has no binding 2; it has 0, 1"},
      {R"({"bindings": ["x", "x"]})", R"(the output "y" is not bound)"},
      {R"({"bindings": {"first": "x"}})", "a binding's number"},
      {R"({"push": null})", "has the push constants count, factor"},
      {R"({"push": ["n"]})", "takes 2 values here, in 8 bytes, and not 1"},
      {R"({"push": {"count": "n"}})", "push: scale.comp also takes factor"},
      {R"({"push": {"size": "n"}})",
       "push.size: scale.comp has no such member"},
      {R"({"constants": {"7": 1}})", "no such specialisation constant"},
      {R"({"let": {"n": 1}})", "let.n: the signature has this name"},
      {R"({"precision": {"relative": -1}})", "precision.relative: must be"},
      {R"({"reference": "aten::nothing"})", "no operator aten::nothing"},
      {R"({"reference": "aten::mm"})", "Tensor mat2"},
      {R"({"version": 2})", "newer than this opsieve"},
  };
  for (const auto& [keys, message] : mistakes)
    EXPECT_THAT(ErrorInManifest(ScaleShader({}, keys)), HasSubstr(message))
        << keys;
}

TEST(ManifestErrors, NameWhatIsWrongInTheShader) {
  EXPECT_THAT(ErrorInManifest(ScaleShader({{"x[i]", "z[i]"}})),
              HasSubstr("scale.comp:9: error: 'z' : undeclared"));
  EXPECT_THAT(
      ErrorInManifest(ScaleShader({{"450", "450\n#include \"a.glsl\""}})),
      HasSubstr("no such file as a.glsl"));
  EXPECT_THAT(ErrorInManifest(ScaleShader(
                  {{"450", "450\nlayout(binding = 2) uniform sampler2D t;"},
                   {"x[i]", "texelFetch(t, ivec2(0), 0).x"}})),
              HasSubstr("only buffers can be bound"));
  EXPECT_THAT(
      ErrorInManifest(ScaleShader({{"layout(local_size_x = 8)",
                                    "layout(constant_id = 0) const uint k = 8; "
                                    "layout(local_size_x_id = 0)"},
                                   {"* factor", "* k"}})),
      HasSubstr("must give constant 0 of scale.comp, which has the "
                "defaults 1 and 8"));
  const Path manifest = ScaleShader({}, R"({"shader": "bad.spv"})");
  for (const char* bytes :
       {"", "abc", "\x03\x02\x23\x07 then twenty more bytes."}) {
    ASSERT_TRUE(WriteFile(manifest.parent_path() / "bad.spv", bytes).ok());
    EXPECT_THAT(ErrorInManifest(manifest),
                AllOf(HasSubstr("bad.spv"), HasSubstr("SPIR-V")));
  }
}

TEST(ManifestErrors, AreErrorsWhateverValueStandsWhere) {
  const Path path = ScaleShader({});
  const Json right = ParseJson(kScaleManifest).value();
  const Json odd =
      ParseJson(R"(["", "(", [[]], {"": {}}, 18446744073709551615])").value();
  for (const char* place :
       {"", "/shader", "/signature", "/bindings", "/bindings/0", "/push",
        "/push/count", "/grid", "/grid/0", "/include", "/precision"}) {
    for (const Json& value : odd) {
      Json wrong = right;
      wrong[Json::json_pointer(place)] = value;
      EXPECT_FALSE(Manifest::Read(wrong, path).ok()) << wrong;
    }
  }
}

TEST(ManifestErrors, EndTheRunAndNameTheFile) {
  const auto error = [](const Path& manifest, const Words& more = {}) {
    const Ran run = Opsieve(Words{"check", "--load", manifest} + more);
    EXPECT_EQ(run.status, 2) << run.out;
    return run.err;
  };
  EXPECT_THAT(error(ScaleShader({}, R"({"reference": "x * z"})")),
              HasSubstr("scale.json: "));
  EXPECT_THAT(error(ScaleShader({}), {"--device", "no such"}),
              HasSubstr("no usable Vulkan device matches"));
  EXPECT_THAT(
      error(ScaleShader(
          {{"450", "450\n#extension GL_NV_shader_sm_builtins : require"},
           {"* factor", "* gl_SMCountNV"}})),
      HasSubstr("scale.comp needs the capability ShaderSMBuiltinsNV"));
  EXPECT_THAT(
      error(ScaleShader({}, R"({"push": ["-n", 1]})"), {"--cases", "20"}),
      HasSubstr("nothing was checked: push[0] does not fit its uint"));
}

}  // namespace
}  // namespace opsieve::test
