// What no sample can show: which results of an ATen operator have more than one
// right value, by its documentation.

#ifndef OPSIEVE_GENERATORS_SAMPLES_OPEN_RESULTS_H_
#define OPSIEVE_GENERATORS_SAMPLES_OPEN_RESULTS_H_

#include <cstdint>
#include <string_view>

#include "core/semantics.h"

namespace opsieve {

struct OpenResults {
  Compare CompareOf(size_t output) const {
    return (outputs >> std::min<size_t>(output, 31) & 1) != 0
               ? compare
               : Compare::kValues;
  }

  uint32_t outputs = 0;  // A bit for each.
  Compare compare = Compare::kShape;
};

OpenResults OpenResultsOf(std::string_view op);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SAMPLES_OPEN_RESULTS_H_
