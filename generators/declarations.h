// Shorthands for the dtypes and the `Semantics` that operators declare.

#ifndef OPSIEVE_GENERATORS_DECLARATIONS_H_
#define OPSIEVE_GENERATORS_DECLARATIONS_H_

#include <functional>
#include <string>
#include <vector>

#include "core/semantics.h"

namespace opsieve {

inline constexpr DTypes kEveryDType = kAllDTypes | kComplexHalf;
inline constexpr DTypes kOrdered = kReals | kBools;

using Magnitude = std::function<Formula(const ScaleInputs&)>;
using Terms = std::function<double(const Case&)>;

inline Accuracy Exact() { return {}; }
inline Accuracy Rounded() { return {AccuracyClass::kRounded}; }

// A sum of `terms` products of `degree` inputs. Its error scale is
// `magnitude`, or else the operator on absolute inputs.
Accuracy SumOfProducts(int degree, Terms terms = nullptr,
                       Magnitude magnitude = nullptr);

Accuracy Smooth(int degree = 0, Magnitude magnitude = nullptr,
                Terms terms = nullptr);

// For composites and running sums, whose steps each round to the result's
// dtype.
Accuracy Stepwise(Accuracy accuracy);

// The error scale of a function whose intermediates are as large as `argument`.
Magnitude AsLargeAs(std::string argument);

// The number of elements that a dim argument of `tensor` selects, whether it is
// one dim, a list, or None or an empty list for all.
int64_t ReducedCount(const Case& c, std::string_view tensor = "self",
                     std::string_view dim = "dim");
// Which dims those are.
std::vector<bool> ReducedDims(const Case& c, std::string_view tensor = "self",
                              std::string_view dim = "dim");

using Slicings = std::function<std::vector<Slicing>(const Case&)>;

// Every dim of the result is independent, and all tensors broadcast to it.
std::vector<Slicing> Pointwise(const Case& c);
// The dims of "self" that "dim" does not name are independent. The result keeps
// the others unless "keepdim" is false.
std::vector<Slicing> AcrossOtherDims(const Case& c);
// The first dim of these arguments is a batch, if the first has `rank` or more.
Slicings Batched(std::vector<std::string> arguments, int64_t rank = 1);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_DECLARATIONS_H_
