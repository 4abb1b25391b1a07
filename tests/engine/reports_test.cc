#include "core/error_map.h"
#include "engine/reports/timeline.h"
#include "gmock/gmock.h"

namespace opsieve {
namespace {

using testing::ElementsAre;

TEST(ErrorMap, HasACellForEachElementOfASmallResult) {
  EXPECT_THAT(MapErrors(Dims{2, 1, 3}, std::vector<int64_t>{2, 3}).rows,
              ElementsAre("..#", "#.."));
  EXPECT_THAT(MapErrors({}, std::vector<int64_t>{0}).rows, ElementsAre("#"));
}

TEST(ErrorMap, HasBlocksOfALargeOne) {
  // The tail of the first row, past the last whole group of four.
  const ErrorMap map =
      MapErrors(Dims{2, 130}, std::vector<int64_t>{0, 128, 129});
  EXPECT_EQ(map.width, 4);
  EXPECT_THAT(map.rows, ElementsAre("+" + std::string(31, '.') + "#",
                                    std::string(33, '.')));
}

TEST(Timeline, StaysBoundedAndEvenOverADay) {
  constexpr int kDay = 86400;
  Timeline timeline;
  for (int second = 1; second < kDay; ++second)
    timeline.Add({static_cast<double>(second), second});
  const Json points = timeline.ToJson({kDay, kDay});
  EXPECT_LE(points.size(), Timeline::kMostPoints);
  EXPECT_EQ(points.front()[1], 0);
  EXPECT_EQ(points.back()[1], kDay);
  for (size_t i = 1; i < points.size(); ++i)
    EXPECT_LT(points[i][1].get<int>() - points[i - 1][1].get<int>(), kDay / 25);
}

}  // namespace
}  // namespace opsieve
