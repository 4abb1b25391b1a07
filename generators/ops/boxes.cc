// Non-maximum suppression of boxes, as torchvision registers it.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/random.h"
#include "generators/gen.h"

namespace opsieve {
namespace {

const Rule kBoxLength("box_length", "RuntimeError",
                      "boxes should have 4 elements");
const Rule kScoreCount("score_count_differs", "RuntimeError",
                       "boxes and scores should have same number of elements");

// The left, top, right and bottom edge. Small integers keep areas exact.
using Box = std::array<int64_t, 4>;

int64_t Area(const Box& box) {
  return std::max<int64_t>(box[2] - box[0], 0) *
         std::max<int64_t>(box[3] - box[1], 0);
}

// Whether rounding decides on which side of the threshold their overlap lies.
bool IsBorderline(const Box& a, const Box& b, double threshold) {
  const double shared = Area({std::max(a[0], b[0]), std::max(a[1], b[1]),
                              std::min(a[2], b[2]), std::min(a[3], b[3])});
  const bool is_exact = std::fmod(threshold, 0.125) == 0;
  return !is_exact &&
         std::abs(shared / (Area(a) + Area(b) - shared) - threshold) < 1e-5;
}

std::vector<Number> Corners(Random& random, int64_t count, int64_t field,
                            double threshold) {
  std::vector<Box> boxes;
  std::vector<Number> corners;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t left = random.Between(-field, field);
    const int64_t top = random.Between(-field, field);
    Box box = {left, top, left + random.Between(1, field + 1),
               top + random.Between(1, field + 1)};
    // A copy overlaps the others just as its original does.
    if (std::ranges::any_of(boxes, [&](const Box& other) {
          return IsBorderline(box, other, threshold);
        })) {
      box = boxes[0];
    }
    boxes.push_back(box);
    corners.insert(corners.end(), box.begin(), box.end());
  }
  return corners;
}

// Distinct, since which of two tied boxes is kept is left open.
std::vector<Number> Scores(Random& random, int64_t count) {
  std::vector<Number> scores;
  for (int64_t i = 0; i < count; ++i) {
    scores.emplace_back((i + 1.0) / count);
    std::swap(scores.back(), scores[random.Between(0, i)]);
  }
  return scores;
}

void Nms(Gen& g) {
  const int64_t count = g.Size("boxes", 0, 600);
  const double threshold = g.Real("iou_threshold", 0, 1, 0.5);
  const int64_t field = g.Int("field", 1, 64, 1);
  Random random(g.Int("seed", 0, 65535));
  if (count > 0 && g.Breaks(kBoxLength)) {
    g.Input("dets", {count, 5});
  } else {
    g.Input("dets", {count, 4},
            {.values = Corners(random, count, field, threshold)});
  }
  const int64_t scores = count + g.Breaks(kScoreCount);
  g.Input("scores", {scores}, {.values = Scores(random, scores)});
  g.Set("iou_threshold", threshold);
}

const Family kBoxesFamily([] {
  Define("torchvision::nms", kFloats - kHalves, Nms,
         {.no_gradient = "the result is a list of indices"});
});

}  // namespace
}  // namespace opsieve
