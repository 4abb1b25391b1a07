// The operators that take jagged tensors, and how their dense cases become
// jagged ones.

#ifndef OPSIEVE_GENERATORS_JAGGED_OPERATORS_H_
#define OPSIEVE_GENERATORS_JAGGED_OPERATORS_H_

#include <initializer_list>
#include <string_view>

#include "core/choices.h"
#include "core/jagged_kind.h"

namespace opsieve::jagged {

// Null if the operator takes no jagged tensor.
const Kind* FindKind(std::string_view op);

// Turns a generated dense case into a jagged one. False passes it over.
bool Fit(Case& c, Choices& choices);

// Adds ATen's operators of these names. Pointwise ones need no entry.
void DefineKind(std::initializer_list<std::string_view> names, Kind kind);
const Kind& PointwiseKind();

}  // namespace opsieve::jagged

#endif  // OPSIEVE_GENERATORS_JAGGED_OPERATORS_H_
