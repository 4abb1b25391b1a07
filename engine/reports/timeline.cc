#include "engine/reports/timeline.h"

#include <cmath>

namespace opsieve {

void Timeline::Add(const Point& point) {
  if (point.seconds < points_.back().seconds + step_) return;
  points_.push_back(point);
  if (points_.size() < kMostPoints) return;
  for (size_t i = 0; i < kMostPoints / 2; ++i) points_[i] = points_[2 * i];
  points_.resize(kMostPoints / 2);
  step_ *= 2;
}

Json Timeline::ToJson(const Point& last) const {
  Json json = Json::array();
  const auto add = [&](const Point& point) {
    json.push_back(
        {std::round(1000 * point.seconds) / 1000, point.cases, point.findings});
  };
  for (const Point& point : points_) {
    // A sliver at the end would show as a spike in the rate.
    if (json.empty() || point.seconds + step_ / 2 < last.seconds) add(point);
  }
  add(last);
  return json;
}

}  // namespace opsieve
