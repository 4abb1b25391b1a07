// The three ways in which a factory learns the sizes and dtype of its result.

#ifndef OPSIEVE_GENERATORS_OPS_FACTORY_FORMS_H_
#define OPSIEVE_GENERATORS_OPS_FACTORY_FORMS_H_

#include "generators/gen.h"

namespace opsieve {

// Sets the arguments that describe a result with one of `dtypes`.
using FactoryForm = void (*)(Gen& g, DTypes dtypes);

// As in zeros(size), zeros_like(self) and new_zeros(self, size).
void FromSize(Gen& g, DTypes dtypes);
void FromLike(Gen& g, DTypes dtypes);
void FromNew(Gen& g, DTypes dtypes);

// Sets "size", which may break a rule.
Dims SizeArg(Gen& g);
// Sets "dtype" to the case's. Where None stands for that, it may be None.
void DTypeArg(Gen& g, DType inferred = DType::kFloat32);
// Sets "memory_format", which may break a rule.
void MemoryFormatArg(Gen& g, int64_t rank, bool may_preserve);

// What those arguments ask for. With no "size", the tensors broadcast.
Dims RequestedSizes(const Case& c);
DType RequestedDType(const Case& c);

// The integers that `dtype` holds with no gaps between them.
Interval WholeNumbers(DType dtype);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_OPS_FACTORY_FORMS_H_
