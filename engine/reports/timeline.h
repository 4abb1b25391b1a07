// A run's progress over time, in a bounded number of points.

#ifndef OPSIEVE_ENGINE_REPORTS_TIMELINE_H_
#define OPSIEVE_ENGINE_REPORTS_TIMELINE_H_

#include <cstdint>
#include <vector>

#include "core/json.h"

namespace opsieve {

class Timeline {
 public:
  static constexpr size_t kMostPoints = 128;

  // Totals since the run began.
  struct Point {
    double seconds = 0;
    int64_t cases = 0;
    int findings = 0;
  };

  // Points are kept at even steps, which double as the run goes on.
  void Add(const Point& point);
  // [[seconds, cases, findings], ...], up to `last`.
  Json ToJson(const Point& last) const;

 private:
  std::vector<Point> points_ = {{}};
  double step_ = 0.2;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_REPORTS_TIMELINE_H_
