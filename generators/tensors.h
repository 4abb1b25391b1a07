// Draws the parts of a tensor that any operator must cope with: its layout, its
// placement and its values.

#ifndef OPSIEVE_GENERATORS_TENSORS_H_
#define OPSIEVE_GENERATORS_TENSORS_H_

#include <cstdint>

#include "core/choices.h"
#include "core/domain.h"
#include "generators/target.h"

namespace opsieve {

// Contiguous if nothing is allowed.
Layout DrawLayout(Layouts allowed, Choices& choices);
uint32_t DrawVariant(Choices& choices);
// One layout, and sometimes a second on top of it.
void DrawStrides(Layouts allowed, Choices& choices, Tensor& tensor);
Placement DrawPlacement(const Limits& limits, Choices& choices);

void DrawBits(Bits bits, Choices& choices, Tensor& tensor);
void DrawValues(Choices& choices, Tensor& tensor);
Number DrawScalar(DType dtype, int64_t simplest, Choices& choices);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_TENSORS_H_
