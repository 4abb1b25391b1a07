// Expressions over a case's arguments and results, in terms of ATen operators.
// With these an operator states its error scale and its invariants next to its
// generator, where LibTorch is out of reach.

#ifndef OPSIEVE_CORE_FORMULA_H_
#define OPSIEVE_CORE_FORMULA_H_

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/case.h"

namespace opsieve {

struct Formula {
  enum class Kind {
    kConstant,
    kArgument,
    kResult,      // The reference's.
    kTested,      // The result of the kernel under test.
    kOnAbsolute,  // The reference's, with every input made non-negative.
    kCall,
  };

  // Implicit, so that formulas read like arithmetic.
  template <typename T>
    requires std::is_constructible_v<Value, T>
  Formula(T value)  // NOLINT(google-explicit-constructor)
      : constant(std::move(value)) {}
  Formula(Kind kind, std::string_view name, size_t output = 0,
          std::shared_ptr<const std::vector<Formula>> operands = nullptr)
      : kind(kind), name(name), output(output), operands(std::move(operands)) {}

  Kind kind = Kind::kConstant;
  Value constant;
  std::string name;  // Of the argument or the operator.
  size_t output = 0;
  // Of a call. Its copies share them, and so it is evaluated only once.
  std::shared_ptr<const std::vector<Formula>> operands;
};

inline Formula Arg(std::string_view name) {
  return {Formula::Kind::kArgument, name};
}
inline Formula Result(size_t output = 0) {
  return {Formula::Kind::kResult, "", output};
}
inline Formula Tested(size_t output = 0) {
  return {Formula::Kind::kTested, "", output};
}
inline Formula OnAbsolute(size_t output = 0) {
  return {Formula::Kind::kOnAbsolute, "", output};
}

// An ATen operator, named without "aten::", on its leading arguments. A number
// may stand for a tensor. `output` picks among several results.
inline Formula Call(std::string_view op, std::vector<Formula> operands,
                    size_t output = 0) {
  return {Formula::Kind::kCall, op, output,
          std::make_shared<std::vector<Formula>>(std::move(operands))};
}

inline Formula operator+(const Formula& a, const Formula& b) {
  return Call("add.Tensor", {a, b});
}
inline Formula operator-(const Formula& a, const Formula& b) {
  return Call("sub.Tensor", {a, b});
}
inline Formula operator*(const Formula& a, const Formula& b) {
  return Call("mul.Tensor", {a, b});
}
inline Formula operator/(const Formula& a, const Formula& b) {
  return Call("div.Tensor", {a, b});
}
inline Formula Abs(const Formula& x) { return Call("abs", {x}); }
inline Formula Sqrt(const Formula& x) { return Call("sqrt", {x}); }

}  // namespace opsieve

#endif  // OPSIEVE_CORE_FORMULA_H_
