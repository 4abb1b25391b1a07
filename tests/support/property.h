// RapidCheck properties with a fixed seed.

#ifndef OPSIEVE_TESTS_SUPPORT_PROPERTY_H_
#define OPSIEVE_TESTS_SUPPORT_PROPERTY_H_

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <optional>
#include <sstream>
#include <string>

#include "gtest/gtest.h"

namespace opsieve::test {

// Null if it holds, and else RapidCheck's account of the shrunk failure.
template <typename Property>
std::optional<std::string> Counterexample(Property property, int cases = 300) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = cases;
  rc::detail::TestListenerAdapter silence;
  const auto result = rc::detail::checkTestable(
      property, rc::detail::TestMetadata(), params, silence);
  if (result.template is<rc::detail::SuccessResult>()) return std::nullopt;
  std::ostringstream account;
  rc::detail::printResultMessage(result, account);
  return account.str();
}

template <typename Property>
void ExpectForAll(Property property, int cases = 300) {
  EXPECT_EQ(Counterexample(property, cases), std::nullopt);
}

}  // namespace opsieve::test

#endif  // OPSIEVE_TESTS_SUPPORT_PROPERTY_H_
