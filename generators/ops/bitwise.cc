// Logical and bitwise operators, and others that only integers have.

#include "generators/ops/elementwise.h"

namespace opsieve::elementwise {
namespace {

const Rule kBitsOfFloat("bitwise_on_floats", "RuntimeError",
                        "not implemented for", Binds::kLibTorch);

// Shifting by a negative count, or by the width or more, is undefined.
std::optional<Range> ShiftCounts(Gen&, const Slot& slot) {
  if (slot.own == DType::kBool) return std::nullopt;
  return Range{0, 8.0 * Info(slot.promoted).bytes - 1};
}

const Family kBitwiseFamily([] {
  const Refusal no_floats = {&kBitsOfFloat, kFloats};
  DefineUnary({"logical_not"}, kAllDTypes, Exact());
  DefineUnary({"bitwise_not"}, kIntegers | kBools, Exact(),
              Unary{.refusal = no_floats});
  for (const std::string op : {"and", "or", "xor"}) {
    DefineBinary({{"logical_" + op}}, kAllDTypes, Exact());
    DefineBinary({{"bitwise_" + op + ".Tensor", "__" + op + "__.Tensor"},
                  {"bitwise_" + op + ".Scalar", "__" + op + "__.Scalar"},
                  {"bitwise_" + op + ".Scalar_Tensor"}},
                 kIntegers | kBools, Exact(), {.refusal = no_floats});
  }
  DefineBinary({{"bitwise_left_shift.Tensor", "__lshift__.Tensor",
                 "bitwise_right_shift.Tensor", "__rshift__.Tensor"},
                {"bitwise_left_shift.Tensor_Scalar", "__lshift__.Scalar",
                 "bitwise_right_shift.Tensor_Scalar", "__rshift__.Scalar"},
                {"bitwise_left_shift.Scalar_Tensor",
                 "bitwise_right_shift.Scalar_Tensor"}},
               kIntegers, Exact(), {.right_bounds = ShiftCounts});
  DefineBinary({{"gcd", "lcm"}}, kIntegers, Exact(), {.refusal = no_floats});
});

}  // namespace
}  // namespace opsieve::elementwise
