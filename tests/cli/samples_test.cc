// Generators that are learnt from samples.

#include <set>

#include "absl/strings/str_split.h"
#include "core/case_json.h"
#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

Json Floats(const std::vector<int>& sizes) {
  return {{"dtype", "float32"},
          {"sizes", sizes},
          {"fill", {{"regime", "uniform"}}}};
}

Json Call(const std::string& op, const Json& args) {
  return {{"version", 1}, {"op", op}, {"args", args}};
}

Words With(const std::string& name, const Json& args) {
  const std::string op = "sampled::" + name;
  return {"--load",    Library("sampled"),
          "--op",      op,
          "--samples", NewFile("calls.jsonl", Compact(Call(op, args)))};
}

Words WithGate() {
  return With("gate", {{"x", Floats({300, 1024})}, {"weight", Floats({512})}});
}

Words WithLookup() {
  const Json rows = {{"dtype", "int64"}, {"sizes", {3}}, {"values", {4, 0, 2}}};
  return With("lookup",
              {{"table", Floats({6, 9})}, {"rows", rows}, {"width", 4}});
}

std::vector<Case> ValidCases(const Words& selection) {
  const Ran ran = Opsieve(Words{"gen", "--cases", "400"} + selection);
  EXPECT_EQ(ran.status, 0) << ran.err;
  std::vector<Case> cases;
  for (const auto line : absl::StrSplit(ran.out, '\n', absl::SkipEmpty())) {
    cases.push_back(ParseCase(line).value());
    if (cases.back().expect.kind != Expect::kResult) cases.pop_back();
  }
  return cases;
}

Outputs CheckSamples(const Words& selection, const char* cases = "1500") {
  return OpsieveWithOut(Words{"check", "--jobs", "1", "--cases", cases} +
                        selection);
}

TEST(Samples, KeepTiesAndVaryTheRest) {
  std::set<int64_t> ranks;
  std::set<int64_t> widths;
  std::set<Layout> layouts;
  for (const Case& c : ValidCases(WithGate())) {
    ASSERT_EQ(c.tensor("x").sizes.back(), 2 * c.tensor("weight").sizes[0]);
    ranks.insert(c.tensor("x").rank());
    widths.insert(c.tensor("weight").sizes[0]);
    layouts.insert(Classify(c.tensor("x")));
  }
  EXPECT_THAT(ranks, IsSupersetOf({1, 2, 3}));
  EXPECT_THAT(widths, IsSupersetOf({0, 1, 2, 3, 5}));
  EXPECT_GE(layouts.size(), 6);
}

TEST(Samples, IndicesAndCountsFollowTheirBounds) {
  int64_t highest = 0;
  int64_t widest = 0;
  for (const Case& c : ValidCases(WithLookup())) {
    const Dims& table = c.tensor("table").sizes;
    const int64_t width = c.Get<int64_t>("width", 0);
    ASSERT_EQ(c.tensor("rows").fill.range->high, table[0] - 1);
    ASSERT_TRUE(1 <= width && width <= table[1]);
    highest = std::max(highest, table[0]);
    widest = std::max(widest, width);
  }
  EXPECT_GT(highest, 6);
  EXPECT_GT(widest, 4);
}

TEST(Samples, StayWithinADomain) {
  const std::vector<Case> cases = ValidCases(
      WithLookup() + Words{"--layout", "contiguous", "--domain", "width=2"});
  EXPECT_GT(cases.size(), 300);
  for (const Case& c : cases) {
    ASSERT_EQ(c.Get<int64_t>("width", 0), 2);
    ASSERT_EQ(Classify(c.tensor("table")), Layout::kContiguous);
  }
}

TEST(Samples, RightKernelsRaiseNoAlarm) {
  const Json vector = {{"x", Floats({8})}};
  for (const Words& selection :
       {WithGate(), WithLookup(), With("order", vector), With("noisy", vector),
        With("unseeded", vector), With("with_scratch", vector)}) {
    const Outputs run = CheckSamples(selection);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    const Json& op = run.summary["ops"][0];
    EXPECT_GE(10 * op["accepted"].get<int>(), 9 * op["meant_valid"].get<int>());
  }
}

TEST(Samples, WhatIsLeftUncheckedIsShown) {
  EXPECT_THAT(
      CheckSamples(With("with_scratch", {{"x", Floats({8})}}), "10").out,
      HasSubstr("sampled::with_scratch: the values of result 1"));
}

// None of these shows on its sample, and learning must not steer round them.
TEST(Samples, WrongKernelsAreFoundAndReplay) {
  const std::pair<const char*, const char*> bugs[] = {
      {"ignores_strides", "agreement values"},
      {"drops_tail", "memory unwritten"},
      {"crashes_on_empty", "crash signal"},
      {"leaks_rows", "slices values"}};
  for (const auto& [name, kind] : bugs) {
    const Words selection = With(name, {{"x", Floats({4, 8})}});
    const Outputs run = CheckSamples(selection);
    ASSERT_THAT(run.Kinds(), ElementsAre(kind)) << run.out << run.err;
    EXPECT_THAT(run.ReportOf(run.New()[0]), HasSubstr("--samples"));
    EXPECT_EQ(
        Opsieve(Words{"replay", run.FolderOf(run.New()[0])} + selection).status,
        1);
  }
}

TEST(Samples, ACrashHasOneConditionThoughTheKernelVetsItsOwnCases) {
  const Outputs run =
      CheckSamples(With("crashes_on_empty", {{"x", Floats({4, 8})}}));
  EXPECT_THAT(run.out, HasSubstr("Needs: x.empty = true\n"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("Also")));
}

TEST(Samples, EntriesThatAKernelMergesAreNotComparedAlone) {
  const Json self = {
      {"dtype", "int16"}, {"sizes", {1, 3, 1}}, {"values", {1, 1, 0}}};
  const Json call =
      Call("aten::unique_dim_consecutive", {{"self", self}, {"dim", 1}});
  const Ran ran = Opsieve(
      {"replay", "--backend", "cpu", NewFile("case.json", Compact(call))});
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
}

TEST(Samples, WhatIsLearntCanBeKept) {
  const Path folder = NewFolder() / "learnt";
  Words selection = WithLookup();
  ASSERT_EQ(
      Opsieve(Words{"import-samples", "--out", folder} + selection).status, 0);
  const Ran fresh = Opsieve(Words{"gen", "--cases", "50"} + selection);
  selection.back() = folder;
  EXPECT_EQ(Opsieve(Words{"gen", "--cases", "50"} + selection).out, fresh.out);
}

TEST(Samples, AKeptPatternThatDoesNotFitTheSchemaIsNotDrawn) {
  const Path folder = NewFolder();
  Words selection = WithLookup();
  ASSERT_EQ(
      Opsieve(Words{"import-samples", "--out", folder} + selection).status, 0);
  const Path file = folder / "sampled.lookup.json";
  Json patterns = ReadJsonFile(file).value();
  for (Json& pattern : patterns)
    pattern["options"] = Json::array({Json::array({"width", "wide"})});
  ASSERT_TRUE(WriteFile(file, Compact(patterns)).ok());
  selection.back() = folder;
  const Ran ran = Opsieve(Words{"gen", "--cases", "50"} + selection);
  EXPECT_EQ(ran.status, 2) << ran.out;
  EXPECT_THAT(ran.err, HasSubstr("has no valid case"));
}

TEST(Samples, OnlyTheSelectedOnesAreKept) {
  const Path folder = NewFolder();
  const Ran ran = Opsieve(
      Words{"import-samples", "--out", folder, "--samples", WithGate().back()} +
      WithLookup());
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(EntriesOf(folder), ElementsAre(folder / "index.json",
                                             folder / "sampled.lookup.json"));
}

TEST(Samples, AWrittenGeneratorWins) {
  const Path file =
      NewFile("neg.json", Compact(Call("aten::neg", {{"self", Floats({2})}})));
  const Json listed =
      ParseJson(Opsieve({"list", "--json", "--samples", file}).out).value();
  ASSERT_EQ(listed.size(), 1);
  EXPECT_EQ(listed[0]["generator"], "written");
}

TEST(Samples, BadOnesAreNamed) {
  const Json file_args = {
      {"filename", NewFolder() / "made"}, {"shared", true}, {"size", 4}};
  const std::pair<Json, const char*> bad[] = {
      {Call("aten::from_file", file_args), "touches files"},
      {Call("sampled::gate", {{"x", Floats({3})}, {"weight", Floats({2})}}),
       "takes none of its samples"},
      {Call("sampled::gate", {{"y", 1}}), "no argument \"y\""},
      {Call("other::gate", Json::object()), "not registered"}};
  for (const auto& [call, why] : bad) {
    const Ran ran = Opsieve({"list", "--load", Library("sampled"), "--samples",
                             NewFile("call.json", Compact(call))});
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr(why));
  }
  EXPECT_FALSE(
      std::filesystem::exists(file_args["filename"].get<std::string>()));
}

TEST(Imported, AreListedWithTheirSiblings) {
  const Json listed =
      ParseJson(Opsieve({"list", "--json", "--backend", "cpu"}).out).value();
  EXPECT_GE(listed.size(), 1500);
  Words sampled;
  for (const Json& op : listed) {
    if (op["generator"] == "sampled") sampled.push_back(op["op"]);
  }
  EXPECT_THAT(sampled, Contains("aten::linalg_svd"));
  EXPECT_THAT(sampled, Contains("aten::put_"));
}

}  // namespace
}  // namespace opsieve::test
