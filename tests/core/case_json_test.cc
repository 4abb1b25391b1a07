#include "core/case_json.h"

#include <bit>
#include <cmath>

#include "absl/strings/ascii.h"
#include "tests/support/property.h"
#include "tests/support/run.h"

namespace opsieve::test {
namespace {

// Every key of version 1, as a later release must still read it.
std::string EveryKey() {
  return std::string(absl::StripAsciiWhitespace(
      ReadFile(SourceFolder() / "tests/fuzz/seeds/every_key.json").value()));
}

TEST(CaseJson, EveryKeyRoundTrips) {
  const absl::StatusOr<Case> c = ParseCase(EveryKey());
  ASSERT_EQ(c.status(), absl::OkStatus());
  EXPECT_EQ(Compact(ToJson(*c)), Compact(*ParseJson(EveryKey())));
  EXPECT_EQ(Compact(*ParseJson(Pretty(ToJson(*c)))), Compact(ToJson(*c)));
  EXPECT_TRUE(std::signbit(c->Get("h", 0.0)));
  EXPECT_EQ(c->tensor("d").values[0], Number(INT64_MAX));
}

TEST(CaseJson, AnyDoubleRoundTrips) {
  ExpectForAll(
      [] {
        const auto bits =
            *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>());
        const auto value = std::bit_cast<double>(bits);
        const Case c = {.op = "x", .args = {{"x", value}}};
        const double read = ParseCase(Compact(ToJson(c)))->Get("x", 0.0);
        RC_ASSERT((std::isnan(value) ? std::isnan(read)
                                     : std::bit_cast<uint64_t>(read) == bits));
      },
      2000);
}

TEST(CaseJson, NoTruncationIsACase) {
  const std::string text = EveryKey();
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_FALSE(ParseCase(text.substr(0, length)).ok()) << length;
  }
}

TEST(CaseJson, ATensorCannotReachOutsideSharedStorage) {
  EXPECT_EQ(ParseCase(R"({"version": 1, "op": "x", "args": {
      "a": {"dtype": "int8", "sizes": [1], "values": [0]},
      "b": {"dtype": "int8", "sizes": [1], "offset": 1, "values": [0], "shares": "a"}}})")
                .status()
                .message(),
            "args: b: it does not fit the storage of a");
}

}  // namespace
}  // namespace opsieve::test
