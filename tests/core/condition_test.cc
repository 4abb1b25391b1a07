#include "core/condition.h"

#include "core/case_json.h"
#include "core/failure.h"
#include "gtest/gtest.h"

namespace opsieve::test {
namespace {

bool HoldsOnSample(std::string_view clause) {
  const Case c = ParseCase(R"({"version": 1, "op": "x", "args": {
      "self": {"dtype": "float16", "sizes": [2, 3], "strides": [1, 2], "values": [0, 1, -8, 2, "inf", 0.5]},
      "list": {"tensors": [null, {"dtype": "int64", "sizes": [0]}]},
      "dim": -1, "sizes": [4, 2], "bias": null}})")
                     .value();
  return Holds({Clause::Parse(clause).value()}, c);
}

TEST(Condition, ReadsTraits) {
  for (const char* clause :
       {"self.dtype = float32|float16", "self.contiguous = false",
        "self.dense=true", "self.layout = permuted", "self.size[dim] = 3",
        "self.numel%4 != 0", "self.min < -7.5", "self.min_abs = 0.5",
        "self.has_inf = true", "self.has_nan = false", "list.length = 2",
        "list[1].empty = true", "dim.is_last = true", "dim <= -1",
        "sizes.max >= 4", "bias = none", "self = given", "mixed_dtypes = true",
        "expect = result"}) {
    EXPECT_TRUE(HoldsOnSample(clause)) << clause;
  }
  for (const char* clause : {"self.rank > 2", "self.dtype != float16",
                             "bias > 0", "self.size[-3] != 1"}) {
    EXPECT_FALSE(HoldsOnSample(clause)) << clause;
  }
}

TEST(Condition, AMisspeltArgumentHidesNothing) {
  EXPECT_FALSE(HoldsOnSample("slef.rank = 2"));
  EXPECT_FALSE(HoldsOnSample("slef.rank != 2"));
}

TEST(Condition, RejectsMalformedClauses) {
  for (const char* clause :
       {"", "self.rank", "self.rank == 2", "self.rank > two", "self.rank > 1|2",
        "self.x = 1"}) {
    EXPECT_FALSE(Clause::Parse(clause).ok()) << clause;
  }
}

TEST(Normalize, DropsWhatVariesFromCaseToCase) {
  EXPECT_EQ(Normalize("expected Float of size [2, 3] but got -7 at 0x1f\nmore"),
            Normalize("expected c10::Half of size [] but got 1.5e3 at 0xabc"));
  EXPECT_NE(Normalize("index out of range"), Normalize("size out of range"));
}

}  // namespace
}  // namespace opsieve::test
