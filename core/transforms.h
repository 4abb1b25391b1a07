// Cases derived from other cases, for references and twins.

#ifndef OPSIEVE_CORE_TRANSFORMS_H_
#define OPSIEVE_CORE_TRANSFORMS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "core/case.h"

namespace opsieve {

// The values that a kernel sees in `tensor`, an argument of `c`, in row-major
// order. Overlap and shared storage are taken into account.
std::vector<Number> Elements(const Case& c, const Tensor& tensor);

// Replaces recipes by their values, in tensors of up to `max_numel` elements.
Case Spelled(Case c, int64_t max_numel = kMaxNumel);

// The same values in contiguous tensors with storage of their own.
Case WithPlainLayouts(Case c);
// The same values with no conj or neg bit, and 1 for true.
Case WithPlainBits(Case c);
// Both of those.
Case Plain(Case c);

// The same values in float64 and complex128, with dtype arguments to match.
Case Widened(Case c);

// Changes each value of each floating-point or complex tensor, part by part.
Case MapInexact(Case c, absl::FunctionRef<double(double)> map);
Number MapParts(const Number& number, absl::FunctionRef<double(double)> map);

// Changes a tensor's dtype, casting the values that it spells out.
void SetDType(DType dtype, Tensor& tensor);

// Gives one dtype to all tensors but indices, and to dtype arguments.
Case Retyped(Case c, DType dtype);

// Keeps the elements at `start` to `start + length` of `dim`, contiguously.
// `values` are the tensor's elements.
Tensor Narrowed(const Tensor& tensor, const std::vector<Number>& values,
                int64_t dim, int64_t start, int64_t length);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_TRANSFORMS_H_
