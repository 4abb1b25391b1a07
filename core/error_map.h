// Where in a result the wrong elements lie.

#ifndef OPSIEVE_CORE_ERROR_MAP_H_
#define OPSIEVE_CORE_ERROR_MAP_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/tensor.h"

namespace opsieve {

// The result as a matrix, with its last dim across and all the others down. A
// cell is one element, or a block of them if the result is large.
struct ErrorMap {
  static constexpr char kRight = '.';
  static constexpr char kPartlyWrong = '+';
  static constexpr char kWrong = '#';

  Dims sizes;
  // Of a cell, in elements. The last in each direction may be smaller.
  int64_t height = 1;
  int64_t width = 1;
  std::vector<std::string> rows;  // Empty if there is no map.
};

// `wrong` holds row-major positions, each once. There is at least one.
ErrorMap MapErrors(DimsView sizes, std::span<const int64_t> wrong);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_ERROR_MAP_H_
