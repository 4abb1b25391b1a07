#include <gmock/gmock.h>

#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kCounted[] = "tests/ops/counted.cc";

TEST(Coverage, OfTheBundledShadersIsTheUnionOverOperators) {
  const Outputs run =
      OpsieveWithOut({"fuzz", "--op", "neg", "--op", "sqrt", "--cases", "300",
                      "--jobs", "2", "--layout", "buffer"});
  ASSERT_EQ(run.status, 0) << run.out << run.err;
  ASSERT_EQ(run.summary["coverage"].size(), 1);
  const Json& coverage = run.summary["coverage"][0];
  EXPECT_EQ(coverage["backend"], "vulkan");
  EXPECT_GT(coverage["reached"], 20);
  EXPECT_LT(coverage["reached"], coverage["blocks"]);
  EXPECT_THAT(run.out, HasSubstr(absl::StrCat(
                           "Coverage on vulkan: ", coverage["reached"].dump(),
                           " of ", coverage["blocks"].dump(), " blocks")));
  // No case has a texture.
  EXPECT_THAT(run.Unreached(),
              AllOf(ContainsRegex("tensor.glsl:[0-9]+: .* never reached"),
                    Not(HasSubstr("in Neg"))));
}

TEST(Coverage, IsOnlyForFuzzAndForCodeThatRan) {
  const Outputs checked =
      OpsieveWithOut({"check", "--op", "neg", "--cases", "5"});
  EXPECT_EQ(checked.summary["coverage"], Json::array());
  const Outputs idle =
      OpsieveWithOut({"fuzz", "--load", Library("counted"), "--op", "aten::neg",
                      "--cases", "100", "--jobs", "1", "--no-breakpoints"});
  EXPECT_EQ(idle.summary["coverage"], Json::array());
  EXPECT_FALSE(std::filesystem::exists(idle.folder / "unreached.txt"));
}

TEST(Coverage, OfALibraryIsByLineAndKeepsWhatACrashReached) {
#ifndef __clang__
  GTEST_SKIP() << "only clang has these counters";
#endif
  const Outputs run = OpsieveWithOut(
      {"fuzz", "--load", Library("counted"), "--op", "counted::*", "--like",
       "aten::neg", "--cases", "3000", "--jobs", "2"});
  EXPECT_EQ(run.Kinds(), Words{"crash signal"}) << run.out << run.err;
  EXPECT_THAT(run.out, ContainsRegex("Coverage on cpu: .* of libcounted.so"));
  EXPECT_THAT(run.Unreached(),
              AllOf(HasSubstr(PlaceOf(kCounted, "never") + ":"),
                    Not(HasSubstr(PlaceOf(kCounted, "reached") + ":")),
                    Not(HasSubstr(PlaceOf(kCounted, "fatal") + ":")),
                    Not(HasSubstr("/ATen/")), Not(HasSubstr("/bits/"))));
}

}  // namespace
}  // namespace opsieve::test
