// Runs stored cases as a conventional suite does, for the planted-bug
// benchmark: once each, in zeroed memory, against LibTorch at the same dtype
// and a fixed tolerance. Prints "pass", "fail" or "skip" for each.
//
//   fixed_tolerance BACKEND FILE...

#include <algorithm>
#include <cmath>
#include <iostream>

#include "absl/log/absl_check.h"
#include "core/transforms.h"
#include "engine/selection/stored_cases.h"
#include "properties/dense.h"

namespace opsieve {
namespace {

bool AllClose(const Array& got, const Array& expected) {
  if (got.sizes != expected.sizes || got.dtype != expected.dtype) return false;
  const double tolerance = got.dtype == DType::kFloat16 ? 1e-2 : 1e-5;
  const Dense a(got);
  const Dense b(expected);
  return std::ranges::all_of(Differences(a, b), [&](int64_t i) {
    return std::abs(a.Inexact(i) - b.Inexact(i)) <=
           tolerance * (1 + std::abs(b.Inexact(i)));
  });
}

const char* Grade(Backend& tested, Backend& reference, const Case& c) {
  const Outcome expected = reference.Run(Plain(c), {});
  if (!expected.returned()) return "skip";
  const Outcome got = tested.Run(c, {.poison = {}});
  if (got.kind == Outcome::Kind::kUnsupported) return "skip";
  // A stray write fails too, though such a suite has no guard bands.
  return got.returned() &&
                 std::ranges::equal(got.results, expected.results, AllClose)
             ? "pass"
             : "fail";
}

std::unique_ptr<Backend> Start(std::string_view name) {
  return FindBackend(name).value()->start({}).value();
}

}  // namespace
}  // namespace opsieve

int main(int argc, char** argv) {
  ABSL_QCHECK_GE(argc, 3) << "usage: fixed_tolerance BACKEND FILE...";
  const auto tested = opsieve::Start(argv[1]);
  const auto reference = opsieve::Start(opsieve::kReferenceBackend);
  const opsieve::StoredCases stored =
      opsieve::LoadCases({argv + 2, argv + argc}, {.backends = {argv[1]}})
          .value();
  for (const auto& cases : stored.cases) {
    for (const opsieve::Incident& incident : cases) {
      std::cout << opsieve::Grade(*tested, *reference, incident.sample.c)
                << '\n';
    }
  }
}
