// Factories of constants: filled tensors, scalars and identity matrices.

#include "generators/declarations.h"
#include "generators/ops/factory_forms.h"

namespace opsieve {
namespace {

const Rule kFillOverflows("factory_value_overflows", "RuntimeError",
                          "cannot be converted to type .* without overflow",
                          Binds::kLibTorch);
const Rule kNegativeSide("negative_eye_size", "RuntimeError",
                         "must be greater or equal to 0");

// Sets a number that the result can hold.
Number FillArg(Gen& g, std::string_view name, DType dtype) {
  const bool can_overflow = g.valid() && kIntegers.contains(dtype) &&
                            dtype != DType::kInt64 &&
                            Product(RequestedSizes(g.made())) > 0;
  if (can_overflow && g.Breaks(kFillOverflows))
    return g.Set(name, Info(dtype).max_integer + 1);
  if (IsInexact(dtype) && g.Flip("long decimal", 0.3))
    return g.RealArg(name, -100, 100, 1);
  return g.ScalarArg(name, dtype);
}

// With no dtype, the value's kind decides.
void Full(Gen& g) {
  SizeArg(g);
  const Number value = FillArg(g, "fill_value", g.dtype());
  constexpr DType kByKind[] = {DType::kBool, DType::kInt64, DType::kFloat32,
                               DType::kComplex64};
  DTypeArg(g, kByKind[value.index()]);
}

Semantics Constant() { return {.no_gradient = "its result is a constant"}; }

void DefineConstant(std::string_view name, FactoryForm form) {
  Define(name, kEveryDType, [=](Gen& g) { form(g, kEveryDType); }, Constant());
}

void DefineFull(std::string_view name, FactoryForm form) {
  const auto generate = [=](Gen& g) {
    form(g, kEveryDType);
    FillArg(g, "fill_value", RequestedDType(g.made()));
  };
  Define(name, kEveryDType, generate, Constant());
}

void ScalarTensor(Gen& g) {
  FillArg(g, "s", g.dtype());
  DTypeArg(g);
}

void TensorOfBool(Gen& g) {
  g.BoolArg("t");
  DTypeArg(g, DType::kBool);
}

void TensorOfInt(Gen& g) {
  g.IntArg("t", g.dtype() == DType::kUInt8 ? 0 : -128, 127);
  DTypeArg(g, DType::kInt64);
}

void TensorOfFloat(Gen& g) {
  // A cast to an integer that cannot hold the value is undefined.
  g.RealArg("t", g.dtype() == DType::kUInt8 ? 0 : -128, 127);
  DTypeArg(g);
}

void Eye(Gen& g, std::initializer_list<const char*> sides) {
  for (const char* side : sides) {
    // One side counts twice.
    const int64_t size = g.Size(side, 0, sides.size() == 1 ? 300 : kMaxSize);
    g.Set(side, g.Breaks(kNegativeSide) ? -1 : size);
  }
  DTypeArg(g);
}

const Family kFactoriesFamily([] {
  for (const std::string name : {"zeros", "ones"}) {
    DefineConstant(name, FromSize);
    DefineConstant(name + "_like", FromLike);
    DefineConstant("new_" + name, FromNew);
  }
  Define("full", kEveryDType, Full, Constant());
  DefineFull("full_like", FromLike);
  DefineFull("new_full", FromNew);
  Define("scalar_tensor", kEveryDType, ScalarTensor, {});
  Define("tensor.bool", kEveryDType, TensorOfBool, {});
  Define("tensor.int", kEveryDType, TensorOfInt, {});
  Define("tensor.float", kEveryDType, TensorOfFloat, {.accuracy = Rounded()});
  Define("eye", kAllDTypes, [](Gen& g) { Eye(g, {"n"}); }, {});
  Define("eye.m", kAllDTypes, [](Gen& g) { Eye(g, {"n", "m"}); }, {});
});

}  // namespace
}  // namespace opsieve
