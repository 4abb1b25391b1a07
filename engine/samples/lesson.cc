#include "engine/samples/lesson.h"

#include "properties/dense.h"
#include "re2/re2.h"

namespace opsieve::samples {
namespace {

bool Differ(const Outcome& a, const Outcome& b, const Case& c,
            const Semantics& semantics) {
  if (a.results.size() != b.results.size()) return true;
  for (size_t i = 0; i < a.results.size(); ++i) {
    if (semantics.CompareOf(c, i) > Compare::kShape) continue;
    if (a.results[i].sizes != b.results[i].sizes ||
        !Differences(Dense(a.results[i]), Dense(b.results[i])).empty())
      return true;
  }
  return false;
}

Answer Try(const Course& course, Case c) {
  // For the low memory limit of such a case.
  c.expect = {Expect::kAnything};
  c.seed = 1;
  const Outcome first = course.inquiry.Run(c);
  if (first.kind == Outcome::Kind::kBroken) return Answer::kUnsound;
  if (!first.returned()) return Answer::kRefused;
  const auto differs_with_other_poison = [&] {
    return Differ(first, course.inquiry.Run(c, {.poison = kFinitePoison}), c,
                  course.semantics);
  };
  c.seed = course.semantics.entropy ? 1 : 2;
  if (!differs_with_other_poison()) return Answer::kSound;
  c.seed = 1;
  return differs_with_other_poison() ? Answer::kUnsound : Answer::kRandom;
}

}  // namespace

Answer Course::Ask(absl::FunctionRef<std::optional<Case>()> make) const {
  const int answer = inquiry.Ask([&] {
    std::optional<Case> c = make();
    return static_cast<int>(c ? Try(*this, *std::move(c)) : Answer::kRefused);
  });
  return answer == Inquiry::kFatal ? Answer::kUnsound
                                   : static_cast<Answer>(answer);
}

bool IsDim(std::string_view argument) {
  static constexpr LazyRE2 kNames = {
      R"((start_|end_|batch_)?(dim|axis)(s|ension)?\d?|axes|source|destination)"};
  return RE2::FullMatch(argument, *kNames);
}

bool IsPromise(std::string_view argument) {
  return argument == "unsafe" || argument.starts_with("assume_");
}

bool IsEnum(std::string_view argument) {
  static constexpr LazyRE2 kNames = {"(.*_)?(mode|reduction|type|kind|method)"};
  return RE2::FullMatch(argument, *kNames);
}

}  // namespace opsieve::samples
