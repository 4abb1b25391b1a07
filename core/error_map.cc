#include "core/error_map.h"

#include <algorithm>
#include <bit>

namespace opsieve {
namespace {

constexpr int64_t kMostCellsEachWay = 64;

int64_t CeilDiv(int64_t a, int64_t b) { return (a + b - 1) / b; }

// A power of two, so that cells line up with a kernel's vectors and tiles.
int64_t CellSize(int64_t elements) {
  return static_cast<int64_t>(
      std::bit_ceil<uint64_t>(CeilDiv(elements, kMostCellsEachWay)));
}

}  // namespace

ErrorMap MapErrors(DimsView sizes, std::span<const int64_t> wrong) {
  const int64_t across = sizes.empty() ? 1 : sizes.back();
  const int64_t down = Product(sizes) / across;
  ErrorMap map = {Dims(sizes.begin(), sizes.end()), CellSize(down),
                  CellSize(across)};
  const int64_t columns = CeilDiv(across, map.width);
  std::vector<int64_t> counts(CeilDiv(down, map.height) * columns);
  for (const int64_t at : wrong)
    ++counts[at / across / map.height * columns + at % across / map.width];
  auto count = counts.begin();
  for (int64_t y = 0; y < down; y += map.height) {
    std::string& row = map.rows.emplace_back();
    for (int64_t x = 0; x < across; x += map.width, ++count) {
      const int64_t elements =
          std::min(map.height, down - y) * std::min(map.width, across - x);
      row += *count == 0          ? ErrorMap::kRight
             : *count == elements ? ErrorMap::kWrong
                                  : ErrorMap::kPartlyWrong;
    }
  }
  return map;
}

}  // namespace opsieve
