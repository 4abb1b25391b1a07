// Subjects as users declare them, and the mistakes that they make.

#include <ATen/TensorOperators.h>
#include <ATen/core/Tensor.h>

#include "engine/selection/selection.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "properties/dense.h"
#include "subjects/registry.h"
#include "tests/support/campaign.h"

namespace opsieve {
namespace {

using ::testing::HasSubstr;

at::Tensor Same(const at::Tensor& x) { return x.clone(); }

std::string Problem(SubjectSpec spec) {
  static int count = 0;
  if (spec.name.empty()) spec.name = absl::StrCat("mistake", ++count);
  const TestSubject subject(std::move(spec));
  return std::string(Select({.ops = {subject.name()}}).status().message());
}

test::CampaignResult Checked(SubjectSpec spec) {
  const TestSubject subject(std::move(spec));
  return test::RunCampaign(
      Select({.ops = {subject.name()}}).value().units.at(0),
      *CheckWorkload(40, 0));
}

TEST(Declaration, NamesEachMistake) {
  const auto two = [](const at::Tensor& x, int64_t) { return x; };
  const auto nothing = [](const at::Tensor&) {};
  const std::pair<SubjectSpec, const char*> mistakes[] = {
      {{"a b", Same}, "needs a name such as"},
      {{"aten::mine", Same}, "LibTorch's"},
      {{"", Same, "x: [n]"}, "go together"},
      {{"", Same, "x: [n]", Same, "neg"}, "not both"},
      {{"", Same, "x: [n", Same}, "signature, column 6"},
      {{"", two, "x: [n]", Same}, "the kernel takes 2 arguments"},
      {{"", Same, "x: [n]", two}, "the reference takes 2 arguments"},
      {{"", two, "x: [n], k: float", "x"}, "takes int for k"},
      {{"", Same, "x: [n] optional", "x"}, "an optional Tensor"},
      {{"", nothing, "x: [n]", Same}, "the kernel returns nothing"},
      {{"", Same, "x: [n]", "siul(x) + 1"},
       "undefined value siul, at \"siul(x)"},
      {{"", Same, "x: [n]", " "}, "reference: "},
      {{"", {}, "x: [n]", "x"}, "has no kernel"},
      {{"", Same, "x: [n] where n < 0", "x"}, "no valid case"},
      {{"", Same, "x: [n]", "x", "", "m.size=3"}, "no argument or size \"m\""},
      {{"", Same}, "needs --like"},
  };
  for (const auto& [spec, message] : mistakes)
    EXPECT_THAT(Problem(spec), HasSubstr(message));
  EXPECT_EQ(Problem({"twice", Same, "x: [n]", Same}), "");
  EXPECT_THAT(Problem({"twice", Same, "x: [n]", Same}),
              HasSubstr("two subjects"));
}

TEST(Declaration, FlagsNarrowASubjectsOwnDomain) {
  const TestSubject subject({.name = "narrowed",
                             .kernel = Same,
                             .like = "clone",
                             .domain = "dtype=float16|bfloat16"});
  EXPECT_EQ(Select({.ops = {subject.name()}, .dtypes = {"float16", "int8"}})
                ->units[0]
                .dtypes(),
            DTypes{DType::kFloat16});
  EXPECT_THAT(
      Select({.ops = {subject.name()}, .dtypes = {"int8"}}).status().message(),
      HasSubstr("takes only float16, bfloat16"));
}

// In float32 this gives 0, and so would a kernel that is held to that.
TEST(Reference, RunsInFloat64DespiteItsCasts) {
  const Function forms[] = {
      "(x.float() + 1e9).sum(0, True, dtype=torch.float32) - 1e9",
      [](const at::Tensor& x) {
        return x.to(at::kFloat) + x.new_full({}, 1e9, at::kFloat) - 1e9;
      }};
  for (const Function& reference : forms) {
    const UserSubject& subject = RegisterSubject(
        {absl::StrCat("casts", &reference - forms), Same, "x: [1]", reference});
    ASSERT_EQ(subject.status, absl::OkStatus());
    Tensor x = Tensor::Contiguous(DType::kFloat64, {1});
    x.values = {1.5};
    const Case call = {.op = subject.reference_op, .args = {{"x", x}}};
    const auto is_kept_only_when_wide = [&] {
      const auto cpu = (*FindBackend(kReferenceBackend))->start({}).value();
      const auto value = [&](bool wide) {
        return Dense(cpu->Run(call, {.wide_default = wide}).results.at(0))
            .parts[0];
      };
      return value(false) == 0 && value(true) == 1.5;
    };
    // In a process of its own, since a back end takes over LibTorch's
    // allocator.
    EXPECT_EXIT(_exit(is_kept_only_when_wide() ? 0 : 1),
                testing::ExitedWithCode(0), "");
  }
}

TEST(Reference, MayReturnAssignOrWriteItsResults) {
  const auto kernel = [](at::Tensor& out, at::Tensor& x) {
    out.copy_(x.neg());
    x.copy_(x.abs());
  };
  const Function forms[] = {
      "-x, abs(x)", "out = -x; x = torch.ops.aten.abs(x)  # Both.",
      "\r\n  out.copy_(-x)\r\n\r\n  x.abs_()\r\n", kernel,
      [](const at::Tensor& x) { return std::vector{x.neg(), x.abs()}; }};
  for (const Function& reference : forms) {
    const test::CampaignResult result =
        Checked({.name = absl::StrCat("form", &reference - forms),
                 .kernel = kernel,
                 .signature = "out: Out[n], x: InOut[n]",
                 .reference = reference,
                 .exact = true});
    EXPECT_EQ(result.new_findings, "");
    EXPECT_EQ(result.tally.judged, 40) << result.tally.reasons[0].text.data();
  }
}

TEST(Reference, ThatDoesNotFitChecksNothing) {
  const test::CampaignResult result = Checked(
      {"misfit", [](at::Tensor& out, const at::Tensor& x) { out.copy_(x); },
       "out: Out[n], x: [n]", "x[None]"});
  EXPECT_EQ(result.tally.judged, 0);
  EXPECT_THAT(result.tally.reasons[0].text.data(),
              HasSubstr("it gives sizes [1, "));
}

}  // namespace
}  // namespace opsieve
