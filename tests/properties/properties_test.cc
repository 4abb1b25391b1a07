// Each property passes a right kernel, and finds one that breaks it, just once.

#include "gmock/gmock.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Outputs CheckNeg(const std::string& kernel, const Words& more = {}) {
  return CheckOp("planted", "planted::" + kernel,
                 Words{"--like", "aten::neg", "--timeout", "1s"} + more);
}

struct Fault {
  std::string kernel;
  std::string property;
  std::string symptom;
  bool has_repro = true;
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.kernel; }

class Broken : public testing::TestWithParam<Fault> {};

TEST_P(Broken, IsFoundOnceAndItsReprosFail) {
  const auto& [kernel, property, symptom, has_repro] = GetParam();
  const Outputs run =
      CheckNeg(kernel, {"--property", property, "--cases",
                        kernel == "reads_past_end" ? "20000" : "1000"});
  EXPECT_EQ(run.status, 1);
  ASSERT_THAT(run.Kinds(), ElementsAre(property + " " + symptom)) << run.out;
  if (!has_repro) return;
  const Path folder = run.FolderOf(run.New()[0]);
  const Ran python = RunPythonRepro(folder);
  EXPECT_NE(python.status, 0);
  // It must fail because of the kernel, and not of its own accord.
  EXPECT_THAT(
      python.err,
      testing::Not(testing::ContainsRegex(
          "(Name|Syntax|Type|Key|Index|Attribute|Recursion|Value)Error")));
  EXPECT_NE(RunCppRepro(folder).status, 0);
}

INSTANTIATE_TEST_SUITE_P(
    Each, Broken,
    testing::Values(Fault{"wrong_shape", "agreement", "shape"},
                    Fault{"wrong_dtype", "agreement", "dtype"},
                    Fault{"refuses_rank_three", "agreement", "refused"},
                    Fault{"last_unwritten", "memory", "unwritten"},
                    Fault{"underrun", "memory", "stray_write"},
                    Fault{"changes_input", "memory", "input_changed"},
                    Fault{"reads_poison", "memory", "reads_poison"},
                    Fault{"reads_past_end", "memory", "stray_read"},
                    Fault{"aborts", "crash", "signal"},
                    Fault{"exits", "crash", "signal", false},
                    Fault{"asserts", "crash", "internal_error"},
                    Fault{"deadlocks", "crash", "hang"},
                    Fault{"only_first_of_two_bugs", "layout", "values"},
                    Fault{"ignores_conj", "bits", "values"},
                    Fault{"returns_input", "aliasing", "alias"},
                    Fault{"copies_for_a_view", "aliasing", "copy"},
                    Fault{"differs_by_run", "determinism", "unrepeatable"},
                    Fault{"differs_by_threads", "determinism", "values"},
                    Fault{"depends_on_neighbours", "slices", "values"},
                    Fault{"wrong_backward", "gradient", "values"}),
    [](const auto& info) { return info.param.kernel; });

TEST(Properties, AllPassRightKernels) {
  for (const char* kernel : {"right", "any_dtype", "right_backward"}) {
    const Outputs run = CheckNeg(kernel, {"--cases", "5000"});
    EXPECT_EQ(run.status, 0) << run.out;
  }
  EXPECT_EQ(CheckNeg("any_dtype", {"--property", "bits"}).status, 0);
}

TEST(Variants, FindsFaultyOutAndInPlaceForms) {
  for (const char* op : {"aten::neg.out", "aten::cos_"}) {
    const Words check = {"check",   "--backend", "cpu",        "--op",    op,
                         "--dtype", "float32",   "--property", "variants"};
    EXPECT_EQ(OpsieveWithOut(check).status, 0) << op;
    const Outputs run =
        OpsieveWithOut(check + Words{"--load", Library("broken_variants")});
    EXPECT_THAT(run.Kinds(), ElementsAre("variants values")) << run.out;
  }
}

TEST(Errors, AWrongTypeOrMessageIsAFinding) {
  const auto replay = [](std::string_view type, std::string_view pattern) {
    return OpsieveWithOut(
        {"replay",
         NewFile("case.json",
                 absl::StrCat(R"({"version": 1, "op": "aten::amax", "args": {
        "self": {"dtype": "float32", "sizes": [1], "values": [0]}, "dim": [3]},
        "expect": {"kind": "error", "cause": "dim", "type": ")",
                              type, R"(", "pattern": ")", pattern, "\"}}"))});
  };
  EXPECT_EQ(replay("IndexError", "out of range").status, 0);
  EXPECT_THAT(replay("ValueError", "out of range").Kinds(),
              ElementsAre("errors wrong_error"));
  EXPECT_THAT(replay("IndexError", "too far").Kinds(),
              ElementsAre("errors wrong_error"));
}

TEST(Agreement, RefusingALayoutIsALimitUnlessTheDomainHasIt) {
  const Outputs undeclared =
      CheckNeg("needs_contiguous", {"--dtype", "float32"});
  EXPECT_EQ(undeclared.status, 0) << undeclared.out;
  EXPECT_GT(undeclared.summary["unsupported"], 100);
  EXPECT_THAT(undeclared.out, HasSubstr("unsupported, mostly: bad input"));
  EXPECT_THAT(CheckNeg("needs_contiguous", {"--layout", "permuted"}).Kinds(),
              ElementsAre("agreement refused"));
}

TEST(Agreement, ARefusalOutsideTheDomainIsNeverReached) {
  EXPECT_EQ(CheckNeg("refuses_rank_three", {"--domain", "rank=0..2"}).status,
            0);
}

TEST(Agreement, AKernelThatRefusesEverythingIsAnErrorAndNoPass) {
  const Outputs run = CheckNeg("refuses_all");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("nothing was checked"));
}

TEST(Crash, ASlowCallIsNoHang) {
  const Outputs run = CheckNeg("is_slow", {"--cases", "40", "--property",
                                           "agreement", "--dtype", "float32"});
  EXPECT_EQ(run.status, 0) << run.out;
  EXPECT_EQ(run.summary["cases"], 40);
}

}  // namespace
}  // namespace opsieve::test
