// Jagged cases are valid for their reference, and reach every form.

#include "core/jagged.h"

#include <set>

#include "core/case_json.h"
#include "core/condition.h"
#include "core/transforms.h"
#include "engine/selection/jagged_backends.h"
#include "engine/selection/selection.h"
#include "engine/triage/jagged_edits.h"
#include "generators/jagged/operators.h"
#include "gtest/gtest.h"
#include "properties/judge.h"

namespace opsieve::test {
namespace {

// Only the call itself needs Python.
const std::vector<Unit>& JaggedUnits() {
  static const auto& units = *new std::vector<Unit>([] {
    RegisterJaggedBackends("");
    return Select({.backends = {"jagged"}}).value().units;
  }());
  return units;
}

const Unit& JaggedUnit(std::string_view op) {
  return *std::ranges::find(JaggedUnits(), op,
                            [](const Unit& unit) { return unit.subject.op; });
}

std::vector<Case> Drawn(const Unit& unit, int seeds) {
  std::vector<Case> cases;
  for (int seed = 0; seed < seeds; ++seed) {
    if (std::optional<Sample> sample = unit.Draw({}, seed))
      cases.push_back(std::move(sample->c));
  }
  return cases;
}

bool Meets(const Case& c, std::initializer_list<std::string_view> clauses) {
  return std::ranges::all_of(clauses, [&](std::string_view clause) {
    return Holds({Clause::Parse(clause).value()}, c);
  });
}

void ExpectReached(std::string_view op,
                   std::initializer_list<std::string_view> clauses) {
  for (int seed = 0; seed < 5000; ++seed) {
    const std::optional<Sample> sample = JaggedUnit(op).Draw({}, seed);
    if (sample && Meets(sample->c, clauses)) return;
  }
  ADD_FAILURE() << op << " never has " << absl::StrJoin(clauses, " and ");
}

Case Parsed(std::string_view op, std::string_view args) {
  return ParseCase(absl::StrCat(R"({"version": 1, "op": "aten::)", op,
                                R"(", "args": {)", args, "}}"))
      .value();
}

TEST(Jagged, TheReferenceTakesNearlyAllValidCases) {
  const auto cpu = FindBackend("cpu").value()->start({}).value();
  for (const char* op : {"add.Tensor",
                         "where.self",
                         "clone",
                         "sum.dim_IntList",
                         "amax",
                         "max.dim",
                         "chunk",
                         "narrow",
                         "select.int",
                         "split.Tensor",
                         "split_with_sizes",
                         "unflatten.int",
                         "squeeze",
                         "unsqueeze",
                         "view",
                         "reshape",
                         "reshape_as",
                         "expand",
                         "cat",
                         "stack",
                         "bmm",
                         "matmul",
                         "linear",
                         "prelu",
                         "rms_norm",
                         "embedding",
                         "embedding_bag",
                         "index_put",
                         "masked_select",
                         "to_padded_tensor",
                         "_nested_from_padded_and_nested_example"}) {
    const Unit& unit = JaggedUnit(absl::StrCat("aten::", op));
    int valid = 0;
    int refused = 0;
    for (Case& c : Drawn(unit, 200)) {
      if (c.expect.kind != Expect::kResult) continue;
      // Some dense operators refuse to record complex results for autograd.
      for (Tensor* tensor : c.tensors()) tensor->requires_grad = false;
      ++valid;
      refused += !ReferenceObjection(unit.subject, {.reference = cpu.get()}, c)
                      .empty();
    }
    EXPECT_GE(valid, 20) << op;
    EXPECT_LE(50 * refused, valid) << op;
  }
}

TEST(Jagged, EveryFormIsReached) {
  for (const char* form :
       {"jagged.rank = 2", "jagged.rank = 5", "jagged.rows_in_holes > 0",
        "jagged.transposed = true", "jagged.cached_lengths = true",
        "jagged.cached_lengths = false", "jagged.shortest = 0",
        "jagged.shortest = 1"}) {
    ExpectReached("aten::neg", {form, "jagged.uneven = true"});
  }
  for (const char* side : {"self.jagged = false", "other.jagged = false"}) {
    for (const char* form : {"scalar", "ones", "normal", "batch"}) {
      const std::string broadcast = absl::StrCat("jagged.broadcast = ", form);
      ExpectReached("aten::mul.Tensor", {side, broadcast});
      ExpectReached("aten::where.self", {side, broadcast});
    }
    ExpectReached("aten::matmul", {side, "expect = result"});
  }
  for (const char* dims :
       {"ragged", "normal", "batch+ragged", "batch+ragged+normal", "all"}) {
    ExpectReached("aten::sum.dim_IntList",
                  {absl::StrCat("jagged.dims = ", dims), "expect = result"});
  }
  for (const char* op : {"chunk", "narrow", "select.int", "split.Tensor",
                         "split_with_sizes", "unflatten.int"}) {
    ExpectReached(absl::StrCat("aten::", op),
                  {"jagged.dims = batch", "expect = result"});
  }
}

TEST(Jagged, EveryFormOfProductIsReached) {
  const auto reached = [](const char* left, const char* right,
                          const char* ragged_dim) {
    ExpectReached("aten::matmul", {left, right, ragged_dim,
                                   "other.jagged = false", "expect = result"});
  };
  reached("self.rank = 3", "other.rank = 3", "jagged.ragged_dim = 1");
  reached("self.rank = 3", "other.rank = 2", "jagged.ragged_dim = 1");
  reached("self.rank = 4", "other.rank = 2", "jagged.ragged_dim = 1");
  for (const auto& [op, right] :
       {std::pair("aten::matmul", "other.jagged = true"),
        std::pair("aten::bmm", "mat2.jagged = true")}) {
    for (const char* left : {"self.jagged = false", "self.jagged = true"}) {
      ExpectReached(op, {left, right, "self.rank = 3", "jagged.ragged_dim = 2",
                         "expect = result"});
    }
  }
  ExpectReached("aten::matmul",
                {"self.jagged = true", "other.jagged = true", "jagged.rank = 4",
                 "jagged.ragged_dim = 1", "expect = result"});
}

TEST(Jagged, BothOperandsBroadcastAtOnce) {
  ExpectReached(
      "aten::mul.Tensor",
      {"self.jagged = true", "jagged.rank = 3", "jagged.ragged_dim = 1",
       "self.size[-1] = 1", "jagged.broadcast = batch", "other.size[-1] > 1"});
}

TEST(Jagged, PiecesAreJoinedAlongEachKindOfDim) {
  for (const char* dims : {"batch", "ragged", "normal"}) {
    ExpectReached("aten::cat", {absl::StrCat("jagged.dims = ", dims),
                                "tensors.length > 1", "expect = result"});
  }
}

TEST(Jagged, EveryRuleIsBroken) {
  for (const char* op :
       {"sum.dim_IntList", "squeeze.dim", "unflatten.int", "view", "expand"}) {
    ExpectReached(absl::StrCat("aten::", op), {"cause = batch_dim"});
    ExpectReached(absl::StrCat("aten::", op), {"cause = ragged_dim"});
  }
  ExpectReached("aten::unsqueeze", {"cause = batch_dim"});
  ExpectReached("aten::split_with_sizes", {"cause = ragged_dim"});
  ExpectReached("aten::stack", {"cause = batch_dim"});
  for (const char* op : {"add.Tensor", "cat", "stack", "view_as"})
    ExpectReached(absl::StrCat("aten::", op), {"cause = structures_differ"});
  ExpectReached("aten::amax", {"cause = empty_component"});
  ExpectReached("aten::index_put", {"cause = index_past_component"});
}

TEST(Jagged, APartHasOneComponentAndItsEntryOfADenseBatch) {
  const Case c = Parsed("add.Tensor", R"(
      "self": {"dtype": "int64", "sizes": [2, 4], "values": [1, 2, 3, 4, 5, 6, 7, 8],
               "jagged": {"offsets": [0, 2, 4], "lengths": [1, 2], "ragged_dim": 2}},
      "other": {"dtype": "int64", "sizes": [2, 1, 1], "values": [10, 20]})");
  const Case second = jagged::EachComponent(c).parts.at(1).call;
  EXPECT_EQ(second.tensor("self").sizes, (Dims{1, 2, 2}));
  EXPECT_EQ(second.tensor("self").values,
            (std::vector<Number>{3L, 4L, 7L, 8L}));
  EXPECT_EQ(second.tensor("other").values, std::vector<Number>{20L});
  EXPECT_EQ(jagged::Joined(c).parts.at(0).call.tensor("self").values,
            (std::vector<Number>{1L, 3L, 4L, 5L, 7L, 8L}));
}

TEST(Jagged, EditsKeepOperandsConsistent) {
  int edits = 0;
  for (const Case& c : Drawn(JaggedUnit("aten::add.Tensor"), 60)) {
    if (c.expect.kind != Expect::kResult || c.tensors()[0]->numel() > 200)
      continue;
    for (const Case& edited : SimplerStructures(c)) {
      ++edits;
      EXPECT_TRUE(Validate(edited).ok()) << Compact(ToJson(c));
      EXPECT_NE(jagged::FindKind(edited.op)->BrokenRule(edited),
                jagged::kStructuresDiffer);
      EXPECT_NE(jagged::FindKind(edited.op)->BrokenRule(edited),
                jagged::kBatchDim);
    }
  }
  EXPECT_GT(edits, 100);
}

TEST(Jagged, AStructureThatDoesNotFitIsRefused) {
  for (const char* structure :
       {R"({"offsets": [0]})", R"({"offsets": [0, 2]})",
        R"({"offsets": [0, 4]})", R"({"offsets": [0, 3, 2, 3]})",
        R"({"offsets": [0, 3], "ragged_dim": 2})",
        R"({"offsets": [0, 1, 3], "lengths": [2, 1]})",
        R"({"offsets": [0, 1, 3], "lengths": [1]})"}) {
    EXPECT_FALSE(ParseCase(absl::StrCat(R"({"version": 1, "op": "aten::neg",
        "args": {"self": {"dtype": "int8", "sizes": [3], "jagged": )",
                                        structure, "}}}"))
                     .ok())
        << structure;
  }
}

}  // namespace
}  // namespace opsieve::test
