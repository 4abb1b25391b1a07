// What elementwise operators share: operands that broadcast and promote, and
// ways to define an operator with all its aliases and overloads.

#ifndef OPSIEVE_GENERATORS_OPS_ELEMENTWISE_H_
#define OPSIEVE_GENERATORS_OPS_ELEMENTWISE_H_

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/arguments.h"
#include "generators/declarations.h"

namespace opsieve::elementwise {

// For kernels with no vectorised or reduced-precision form.
inline constexpr DTypes kWideReals = kOrdered - kHalves;

inline constexpr Range kNonNegative = {0, INFINITY};

// Dtypes that an operator refuses with a check of its own.
struct Refusal {
  const Rule* rule = nullptr;
  DTypes dtypes;
};
extern const Refusal kNoComplex;
extern const Refusal kNoBool;

// The case's dtype, or one that is refused.
DType MainDType(Gen& g, const Refusal& refusal);

// What the valid values of an operand may depend on.
struct Slot {
  DType own;
  DType promoted;
  bool computes;  // The result has elements.
};
using Bounds = std::function<std::optional<Range>(Gen&, const Slot&)>;

// Keeps floats in `range` most of the time. For functions that are NaN or
// constant outside it, where random values would test little.
Bounds Mostly(Range range);

// Sets the operands of one call, in the order of its schema.
class Operands {
 public:
  // The first tensor is of `dtype`, and all promote to one of `results`.
  Operands(Gen& g, DTypes results, DType dtype);
  Operands(Gen& g, DTypes results) : Operands(g, results, g.dtype()) {}

  // Later tensors are now and then of another of `others`.
  void AddTensor(std::string_view name, const Bounds& bounds = nullptr,
                 DTypes others = kAllDTypes);
  // One that takes no part in promotion.
  void AddFixed(std::string_view name, TensorSpec spec);
  // Now and then of a higher kind than the tensors, which promotes them.
  void AddScalar(std::string_view name, const Bounds& bounds = nullptr);

  DType promoted() const { return Promoted(tiers_); }

 private:
  // A tier yields to an earlier one unless it is of a higher kind.
  enum Tier { kDimensioned, kZeroDim, kNumber };
  using Tiers = std::array<std::optional<DType>, 3>;

  static DType Promoted(const Tiers& tiers);
  Tiers With(Tier tier, DType dtype) const;
  DTypes Admissible(Tier tier, DTypes candidates) const;
  Dims DrawSizes(std::string_view name);
  std::optional<Range> RangeOf(const Bounds& bounds, Tier tier, DType dtype);

  Gen& g_;
  DTypes results_;
  DType dtype_;
  Dims full_;
  std::optional<Dims> first_sizes_;
  bool has_tensor_ = false;
  Tiers tiers_;
};

using Names = std::vector<std::string>;

Semantics Elementwise(Accuracy accuracy);
void DefineEach(const Names& names, DTypes dtypes,
                const std::function<void(Gen&)>& generate,
                const Semantics& semantics);

// The generator of a function of one tensor.
struct Unary {
  void operator()(Gen& g) const;

  const char* name = "self";
  Refusal refusal;
  Bounds bounds;
};
void DefineUnary(const Names& names, DTypes dtypes, Accuracy accuracy,
                 const std::function<void(Gen&)>& generate = Unary());

struct Overloads {
  Names tensors;
  Names right_scalar;
  Names left_scalar;
};

struct Binary {
  const char* left = "self";
  const char* right = "other";
  Refusal refusal;
  // What the right tensor may be besides the left's dtype.
  DTypes others = kAllDTypes;
  // If set, the two must have the same dtype.
  const Rule* mixed = nullptr;
  Bounds left_bounds;
  Bounds right_bounds;
  // Sets the remaining arguments.
  std::function<void(Gen&, DType promoted)> options;
};
void DefineBinary(const Overloads& overloads, DTypes dtypes, Accuracy accuracy,
                  const Binary& binary = {});

// The absolute value of an argument of any dtype, as a float.
inline Formula SizeOf(std::string_view name) { return Abs(Arg(name) * 1.0); }
// The error scale of a function that is accurate only in absolute terms.
Magnitude AtLeast(double size);

}  // namespace opsieve::elementwise

#endif  // OPSIEVE_GENERATORS_OPS_ELEMENTWISE_H_
