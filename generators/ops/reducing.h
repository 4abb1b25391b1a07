// What the operators that work along some dims of one tensor have in common.

#ifndef OPSIEVE_GENERATORS_OPS_REDUCING_H_
#define OPSIEVE_GENERATORS_OPS_REDUCING_H_

#include <string_view>
#include <vector>

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve {

// The type of the "dim" argument. None and an empty list select every dim.
enum class Along { kAll, kDim, kOptionalDim, kDims, kOptionalDims };

// Sets "dim" for "self". Returns the dims that it names, from the front.
Dims AlongArg(Gen& g, Along along);
// Sets "self", with any sizes, and "dim".
void SelfAlong(Gen& g, Along along, DType dtype);
// Sets "keepdim", which comes with "dim".
void KeepdimArg(Gen& g, Along along);
// Sets "dtype" to None, or to one of `results` that "self" has a cast to.
void ResultDTypeArg(Gen& g, DTypes results);

extern const Rule kEmptyWithoutDim;
extern const Rule kEmptyDim;

// Now and then empties a dim of "self", for a reduction that has no identity to
// return for nothing. If `dims` select it, that breaks one of the rules.
void MaybeEmptySelf(Gen& g, const Dims& dims,
                    const Rule& without_dim = kEmptyWithoutDim,
                    const Rule& with_dim = kEmptyDim);

// The elements of "self" behind each result.
double ReducedTerms(const Case& c);
// The dims of `tensor` that `dim` selects, as a list.
Dims ReducedList(const Case& c, std::string_view tensor = "self",
                 std::string_view dim = "dim");

// The error scale of log(sum(exp(x))), which adds a logarithm to a maximum.
Formula LogSumExpScale(const ScaleInputs& in);
// The accuracy of products of "self". `add` sums what the operator multiplies.
Accuracy ProductOfFactors(Formula (*add)(const Case&, const Formula&));
// The error scale of a variance of numbers as large as `largest`.
Formula VarianceScale(const ScaleInputs& in, const Formula& variance,
                      const Formula& largest);

// True where the two are equal or both NaN.
Formula SameValues(const Formula& a, const Formula& b);
// For results that are values and their indices: any of tied indices is right.
Compare AnyTiedIndex(const Case& c, size_t output);
// The elements of "self" that `indices` select along "dim", or from all of it.
Formula Selected(const Case& c, const Formula& indices);
Invariant IndicesSelectValues(const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_REDUCING_H_
