// What the tests of single operators share.

#ifndef OPSIEVE_TESTS_GENERATORS_OPERATORS_H_
#define OPSIEVE_TESTS_GENERATORS_OPERATORS_H_

#include <string>
#include <vector>

#include "generators/gen.h"
#include "gtest/gtest.h"
#include "re2/re2.h"

namespace opsieve::test {

inline std::string TestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  RE2::GlobalReplace(&name, R"(\W)", "_");
  return absl::StrCat(name, "_", info.index);
}

// Needs no schema, so it also serves operators that are not registered here.
inline std::vector<Case> Generated(const Target& target, int count) {
  std::vector<Case> cases;
  for (int seed = 0; seed < count; ++seed) {
    Choices choices({}, seed);
    if (std::optional<Case> c = Generate(target, choices))
      cases.push_back(*std::move(c));
  }
  return cases;
}

}  // namespace opsieve::test

#endif  // OPSIEVE_TESTS_GENERATORS_OPERATORS_H_
