#include "generators/ops/elementwise.h"

#include <utility>

namespace opsieve::elementwise {
namespace {

const Rule kNoBroadcast("sizes_do_not_broadcast", "RuntimeError",
                        "must match the (existing )?size");
const Rule kComplexOperand("complex_operand", "RuntimeError", "[cC]omplex",
                           Binds::kLibTorch);
const Rule kBoolOperand("bool_operand", "RuntimeError", "[bB]ool",
                        Binds::kLibTorch);

// The dtype that a number promotes as.
DType KindOf(DType dtype) {
  if (IsInexact(dtype))
    return IsComplex(dtype) ? DType::kComplex64 : DType::kFloat32;
  return dtype == DType::kBool ? dtype : DType::kInt64;
}

enum class Scalar { kNeither, kRight, kLeft };

void GenerateBinary(Gen& g, DTypes dtypes, const Binary& binary,
                    Scalar scalar) {
  Operands operands(g, dtypes, MainDType(g, binary.refusal));
  if (scalar == Scalar::kLeft) {
    operands.AddScalar(binary.left, binary.left_bounds);
  } else {
    operands.AddTensor(binary.left, binary.left_bounds);
  }
  if (scalar == Scalar::kRight) {
    operands.AddScalar(binary.right, binary.right_bounds);
  } else if (binary.mixed && g.Breaks(*binary.mixed)) {
    operands.AddFixed(binary.right,
                      {.dtype = OtherDType(g, binary.right, dtypes)});
  } else {
    operands.AddTensor(binary.right, binary.right_bounds,
                       binary.mixed ? DTypes() : binary.others);
  }
  if (binary.options) binary.options(g, operands.promoted());
}

}  // namespace

constexpr Refusal kNoComplex = {&kComplexOperand, kComplexes};
constexpr Refusal kNoBool = {&kBoolOperand, kBools};

DType MainDType(Gen& g, const Refusal& refusal) {
  return refusal.rule && g.Breaks(*refusal.rule)
             ? g.PickDType("refused dtype", refusal.dtypes)
             : g.dtype();
}

Bounds Mostly(Range range) {
  return [range](Gen& g, const Slot& slot) -> std::optional<Range> {
    if (!IsFloat(slot.own) || g.Flip("any value", 0.4)) return std::nullopt;
    return range;
  };
}

Operands::Operands(Gen& g, DTypes results, DType dtype)
    : g_(g), results_(results), dtype_(dtype), full_(g.Shape("self")) {}

void Operands::AddTensor(std::string_view name, const Bounds& bounds,
                         DTypes others) {
  const bool is_first = !std::exchange(has_tensor_, true);
  const Dims sizes = DrawSizes(name);
  const Tier tier = sizes.empty() ? kZeroDim : kDimensioned;
  DType dtype = dtype_;
  if (!is_first && !others.empty() && g_.valid() &&
      (g_.domain().named.contains(name) || g_.Flip("mixed dtypes", 0.08))) {
    dtype = g_.PickDType(name, Admissible(tier, others) | DTypes{dtype_});
  }
  g_.Input(name, sizes,
           {.dtype = dtype, .range = RangeOf(bounds, tier, dtype)});
  tiers_ = With(tier, dtype);
}

void Operands::AddFixed(std::string_view name, TensorSpec spec) {
  g_.Input(name, DrawSizes(name), std::move(spec));
}

void Operands::AddScalar(std::string_view name, const Bounds& bounds) {
  const auto scope = g_.Scope(name);
  DTypes higher;
  for (const DType kind : {DType::kInt64, DType::kFloat32, DType::kComplex64}) {
    const DType own = KindOf(dtype_);
    if (Promote(own, kind) != own) higher.insert(kind);
  }
  higher = Admissible(kNumber, higher);
  const bool promotes =
      !higher.empty() && g_.valid() && g_.Flip("higher kind", 0.2);
  const DType dtype = promotes ? g_.PickDType("kind", higher) : dtype_;
  const std::optional<Range> range = RangeOf(bounds, kNumber, dtype);
  const auto whole = [](double x) {
    return std::get<int64_t>(Cast(x, DType::kInt64));
  };
  Number value;
  if (!range) {
    value = g_.Scalar(name, dtype);
  } else if (IsInexact(dtype)) {
    value = g_.Real(name, range->low, std::min(range->high, 100.0), 1);
  } else {
    value = g_.Int(name, whole(range->low), whole(range->high), 1);
  }
  if (promotes && IsInexact(dtype)) value = Cast(value, Widest(dtype));
  g_.Set(name, value);
  tiers_ = With(kNumber, dtype);
}

DType Operands::Promoted(const Tiers& tiers) {
  std::optional<DType> result;
  for (size_t tier = tiers.size(); tier-- > 0;) {
    if (!tiers[tier]) continue;
    result = result ? ResultType(Tensor::Contiguous(*tiers[tier], {1}),
                                 Tensor::Contiguous(*result, {}))
                    : tiers[tier];
  }
  return result.value_or(DType::kBool);
}

Operands::Tiers Operands::With(Tier tier, DType dtype) const {
  Tiers tiers = tiers_;
  if (tier == kNumber) dtype = KindOf(dtype);
  tiers[tier] = Promote(tiers[tier].value_or(dtype), dtype);
  // A number that comes first is yet to meet a tensor of the main dtype.
  if (!tiers[kDimensioned] && !tiers[kZeroDim]) tiers[kZeroDim] = dtype_;
  return tiers;
}

DTypes Operands::Admissible(Tier tier, DTypes candidates) const {
  DTypes admissible;
  for (const DType dtype : candidates.values()) {
    const Tiers tiers = With(tier, dtype);
    const DType result = Promoted(tiers);
    // That would be a complex bfloat16, which a case cannot describe.
    const bool nameless =
        IsComplex(result) && (tiers[kDimensioned] == DType::kBFloat16 ||
                              tiers[kZeroDim] == DType::kBFloat16);
    if (results_.contains(result) && !nameless) admissible.insert(dtype);
  }
  return admissible;
}

Dims Operands::DrawSizes(std::string_view name) {
  if (!first_sizes_) {
    first_sizes_ =
        g_.form() == Form::kInPlace ? full_ : BroadcastFrom(g_, name, full_);
    return *first_sizes_;
  }
  return HasSizeOtherThanOne(*first_sizes_) && g_.Breaks(kNoBroadcast)
             ? Unbroadcastable(g_, *first_sizes_)
             : BroadcastFrom(g_, name, full_);
}

std::optional<Range> Operands::RangeOf(const Bounds& bounds, Tier tier,
                                       DType dtype) {
  if (!bounds) return std::nullopt;
  return bounds(g_, {dtype, Promoted(With(tier, dtype)), Product(full_) > 0});
}

Semantics Elementwise(Accuracy accuracy) {
  return {.accuracy = std::move(accuracy), .slicings = Pointwise};
}

void DefineEach(const Names& names, DTypes dtypes,
                const std::function<void(Gen&)>& generate,
                const Semantics& semantics) {
  for (const std::string& name : names)
    Define(name, dtypes, generate, semantics);
}

void Unary::operator()(Gen& g) const {
  const DType dtype = MainDType(g, refusal);
  const Dims sizes = g.Shape(name);
  const Slot slot = {dtype, dtype, Product(sizes) > 0};
  g.Input(name, sizes,
          {.dtype = dtype, .range = bounds ? bounds(g, slot) : std::nullopt});
}

void DefineUnary(const Names& names, DTypes dtypes, Accuracy accuracy,
                 const std::function<void(Gen&)>& generate) {
  DefineEach(names, dtypes, generate, Elementwise(std::move(accuracy)));
}

void DefineBinary(const Overloads& overloads, DTypes dtypes, Accuracy accuracy,
                  const Binary& binary) {
  const Semantics semantics = Elementwise(std::move(accuracy));
  const auto define = [&](const Names& names, Scalar scalar) {
    DefineEach(
        names, dtypes,
        [=](Gen& g) { GenerateBinary(g, dtypes, binary, scalar); }, semantics);
  };
  define(overloads.tensors, Scalar::kNeither);
  define(overloads.right_scalar, Scalar::kRight);
  define(overloads.left_scalar, Scalar::kLeft);
}

Magnitude AtLeast(double size) {
  return [size](const ScaleInputs&) { return size; };
}

}  // namespace opsieve::elementwise
