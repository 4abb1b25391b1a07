#include "generators/tensors.h"

#include <algorithm>
#include <cmath>

namespace opsieve {
namespace {

// In the order of Layout. Huge tensors cost a mapping each.
constexpr int kLayoutWeights[] = {200, 50, 30, 50, 20, 25, 10, 15, 1};

Regime SampleRegime(Random& random) {
  using enum Regime;
  constexpr Regime kRegimes[] = {
      kZeros,         kOnes,          kSequence, kSequence, kSmallIntegers,
      kSmallIntegers, kSmallIntegers, kUniform,  kUniform,  kUniform,
      kUniform,       kUniform,       kUniform,  kPositive, kPositive,
      kNegative,      kTies,          kTies,     kSparse,   kLargeMean,
      kScaled,        kScaled,        kWide,     kEdges,    kSpecial};
  return random.Pick(kRegimes);
}

double SpecialReal(DType dtype, Choices& choices) {
  const DTypeInfo& info = Info(dtype);
  const double specials[] = {
      0,    100,          -100,          INFINITY,  -INFINITY, NAN,
      -0.0, info.largest, -info.largest, info.tiny, 10'000.0,  -10'000.0};
  return specials[choices.Int("special", {0, std::ssize(specials) - 1})];
}

int64_t SpecialInteger(DType dtype, Choices& choices) {
  const DTypeInfo& info = Info(dtype);
  const int64_t specials[] = {0, info.max_integer, info.min_integer,
                              info.max_integer / 2 + 1};
  return specials[choices.Int("special", {0, std::ssize(specials) - 1})];
}

// One odd value among ordinary ones, often in the tail of a vector loop.
void DrawOverride(Choices& choices, Tensor& tensor) {
  const Choices::Scope scope(choices, "override");
  const int64_t from_end = choices.Int("position", {0, tensor.numel() - 1});
  const Number value = IsInexact(tensor.dtype)
                           ? Number(SpecialReal(tensor.dtype, choices))
                           : SpecialInteger(tensor.dtype, choices);
  tensor.overrides.push_back(
      {Unravel(tensor.numel() - 1 - from_end, tensor.sizes),
       Cast(value, tensor.dtype)});
}

}  // namespace

Layout DrawLayout(Layouts allowed, Choices& choices) {
  return allowed.empty() ? Layout::kContiguous
                         : choices.Pick("layout", allowed, kLayoutWeights);
}

uint32_t DrawVariant(Choices& choices) {
  return choices.Int("variant", {0, 255});
}

void DrawStrides(Layouts allowed, Choices& choices, Tensor& tensor) {
  const Layout first = DrawLayout(allowed, choices);
  if (first == Layout::kContiguous) return;
  ApplyLayout(first, DrawVariant(choices), tensor);
  const Layouts later =
      allowed - Layouts{Layout::kContiguous, Layout::kPermuted,
                        Layout::kChannelsLast, Layout::kHuge, first};
  if (later.empty() || first == Layout::kHuge ||
      !choices.Feature("second layout", 0.25))
    return;
  const Layout second = DrawLayout(later, choices);
  ApplyLayout(second, DrawVariant(choices), tensor);
}

Placement DrawPlacement(const Limits& limits, Choices& choices) {
  // Half of all cases keep their tensors alike, as a real graph mostly does.
  const bool alike = choices.Mood("placement") % 2 == 0;
  const auto pick = [&]<typename Enum>(std::string_view label,
                                       EnumSet<Enum> allowed) {
    const std::vector<Enum> options = OrAll(allowed).values();
    const int64_t last = std::ssize(options) - 1;
    return options[choices.Draw(label, {0, last}, [&](Random& random) {
      return InRange(alike ? choices.Mood(label) : random.Bits(), 0, last);
    })];
  };
  return {pick("storage", limits.storages), pick("packing", limits.packings)};
}

void DrawBits(Bits bits, Choices& choices, Tensor& tensor) {
  if (bits == Bits::kNone) return;
  if (IsComplex(tensor.dtype)) tensor.conj = choices.Feature("conj", 0.15);
  if (bits == Bits::kConj) return;
  // LibTorch cannot resolve both bits of a complex32.
  if (tensor.dtype == DType::kComplex32 && tensor.conj) return;
  if (IsInexact(tensor.dtype)) tensor.neg = choices.Feature("neg", 0.02);
  if (tensor.dtype == DType::kBool)
    tensor.odd_bools = choices.Feature("odd bools", 0.15);
}

void DrawValues(Choices& choices, Tensor& tensor) {
  tensor.fill.regime = static_cast<Regime>(choices.Draw(
      "regime", {0, static_cast<int>(Regime::kSpecial)}, [&](Random& random) {
        // Mostly the case's regime, which is the same for all its tensors.
        Random of_case(choices.Mood("regime"));
        if (tensor.is_index() && random.Chance(0.6))
          return static_cast<int>(Regime::kUniform);
        return static_cast<int>(
            SampleRegime(random.Chance(0.8) ? of_case : random));
      }));
  if (tensor.fill.regime > Regime::kSequence) {
    tensor.fill.seed = choices.Int("seed", {0, 65535});
  }
  if (!tensor.fill.range && tensor.numel() > 0 &&
      choices.Feature("override", 0.05)) {
    DrawOverride(choices, tensor);
  }
}

Number DrawScalar(DType dtype, int64_t simplest, Choices& choices) {
  if (dtype == DType::kBool)
    return choices.Flip("flipped", 0.4) != (simplest != 0);
  if (!choices.Flip("unusual", 0.65)) return simplest;
  const bool special = choices.Feature("is special", 0.06);
  if (!IsInexact(dtype)) {
    return special ? SpecialInteger(dtype, choices)
                   : choices.Int("whole", {dtype == DType::kUInt8 ? 0 : -5, 7,
                                           simplest});
  }
  if (special) return SpecialReal(dtype, choices);
  if (!choices.Flip("fraction", 0.7))
    return choices.Int("whole", {-5, 7, simplest});
  const auto tenths = [&](std::string_view label) {
    return static_cast<double>(choices.Int(label, {-50, 50, 5})) / 10;
  };
  const double real = tenths("real");
  if (IsComplex(dtype) && choices.Flip("complex", 0.5))
    return Complex(real, tenths("imaginary"));
  return real;
}

}  // namespace opsieve
