// What the operators that move elements about have in common.

#ifndef OPSIEVE_GENERATORS_OPS_MOVEMENT_H_
#define OPSIEVE_GENERATORS_OPS_MOVEMENT_H_

#include <functional>
#include <string>
#include <vector>

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {

// Moving an element takes no arithmetic, so even complex32 will do.
inline constexpr DTypes kMovable = kEveryDType;

// Defines a view and its _copy form.
void DefineView(const std::string& name,
                const std::function<void(Gen&)>& generate,
                const Semantics& semantics = {});

// Sets "self" and returns its sizes.
Dims SelfArg(Gen& g, ShapeSpec spec = {});

// The size along a valid dim. As in ATen, a 0-d tensor has one of size 1.
inline int64_t LengthOf(const Dims& sizes, int64_t dim) {
  return sizes.empty() ? 1 : sizes[dim];
}
Dims WithLength(Dims sizes, int64_t dim, int64_t length);

// The dims that the argument `dim` does not name are independent, where all
// `tensors` have one size. With `drops`, the result lacks the named ones.
Slicings Beside(std::string dim, std::vector<std::string> tensors = {"self"},
                bool drops = false);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_MOVEMENT_H_
