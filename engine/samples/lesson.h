// Learns a pattern from one sample, in steps that each have a file.

#ifndef OPSIEVE_ENGINE_SAMPLES_LESSON_H_
#define OPSIEVE_ENGINE_SAMPLES_LESSON_H_

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backends/schema.h"
#include "engine/samples/inquiry.h"
#include "generators/samples/pattern.h"

namespace opsieve::samples {

// How the operator takes a call, the best first.
enum class Answer : uint8_t {
  kSound,
  // It crashes, or touches memory that is not its own. So either the call is
  // invalid and nothing checks that, or the kernel has a bug.
  kUnsound,
  kRandom,  // Unlike the samples, it depends on the seed.
  kRefused,
};

// The values that each argument has in any sample of the operator.
using Pool = std::map<std::string, std::vector<Value>, std::less<>>;

// What the lessons of one operator share.
struct Course {
  // `make` gives null for a call that is past the limits of a case.
  Answer Ask(absl::FunctionRef<std::optional<Case>()> make) const;

  Inquiry& inquiry;
  const Schema& schema;
  Semantics semantics;
  Pool pool;
  // The operator is only the reference of the kernel that is to be tested,
  // which may need more. So equal sizes stay equal, and nothing but sizes
  // changes.
  bool sizes_only = false;
};

struct Lesson {
  Answer Ask(const Point& point) const {
    return course.Ask([&] { return pattern.At(point); });
  }
  // At the usual point, or with one variable changed.
  Answer Ask() const { return Ask(pattern.Usual()); }
  Answer Ask(size_t variable, int64_t value) const {
    Point point = pattern.Usual();
    point.variables[variable] = value;
    return Ask(point);
  }

  const Course& course;
  Pattern pattern;
  // The variables whose size was equal to one that is not theirs.
  std::set<size_t> untied;
};

// Integer arguments that are no amounts.
bool IsDim(std::string_view argument);
bool IsEnum(std::string_view argument);
// A flag by which the caller vouches for the other arguments.
bool IsPromise(std::string_view argument);

// The steps, in order.
// Makes a large sample small, where the operator agrees.
void ScaleDown(Lesson& lesson);
// Which values each tensor may hold. Indices keep to their lowest.
void LearnContents(Lesson& lesson);
// Which sizes change together.
void LearnTies(Lesson& lesson);
// How far those and the other integers may go.
void LearnRanges(Lesson& lesson);
void LearnIndexBounds(Lesson& lesson);
void LearnDTypes(Lesson& lesson);
void LearnOptions(Lesson& lesson);
// Gives up what is too often refused together with something else.
void Prune(Lesson& lesson);
void LearnSlicings(Lesson& lesson);

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_LESSON_H_
