#include "backends/formula_evaluator.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/from_blob.h>

#include <map>
#include <memory>
#include <optional>

#include "backends/torch_values.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

c10::IntArrayRef View(const Dims& dims) { return {dims.data(), dims.size()}; }

class Evaluator {
 public:
  Evaluator(const Case& c, Leaves leaves) : given_(c), leaves_(leaves) {}

  c10::IValue Evaluate(const Formula& formula, const Parameter& as) {
    switch (formula.kind) {
      case Formula::Kind::kConstant:
        return Convert(formula.constant, as);
      case Formula::Kind::kArgument:
        return Argument(formula.name, as);
      case Formula::Kind::kCall:
        return Call(formula);
      default:
        return Leaf(formula);
    }
  }

 private:
  static c10::IValue Convert(const Value& value, const Parameter& as) {
    const auto materialize = [](const Tensor& tensor) {
      return Materialize(tensor).detach();
    };
    if (as.type == Type::kTensor && ToNumber(value)) {
      return c10::scalar_to_tensor(
          ToIValue(Type::kScalar, value, materialize).toScalar());
    }
    const std::optional<Value> coerced = as.Coerce(value);
    TORCH_CHECK(coerced, "an operand does not fit ", as.name);
    return ToIValue(as.type, *coerced, materialize);
  }

  // No formula writes to an operand, so each tensor is made only once.
  c10::IValue Argument(const std::string& name, const Parameter& as) {
    if (!case_) case_ = Widened(Plain(given_));
    const Value* value = case_->Find(name);
    if (value == nullptr) return {};
    if (!std::holds_alternative<Tensor>(*value)) return Convert(*value, as);
    const auto [made, is_new] = tensors_.try_emplace(value);
    if (is_new) made->second = Convert(*value, as);
    return made->second;
  }

  c10::IValue Call(const Formula& formula) {
    const TorchOperator* op = FindTorchOperator("aten::" + formula.name);
    TORCH_CHECK(op != nullptr, "there is no operator ", formula.name);
    torch::jit::Stack stack;
    for (const Parameter& parameter : op->schema.parameters) {
      stack.push_back(
          stack.size() < formula.operands.size()
              ? Evaluate(formula.operands[stack.size()], parameter)
              : Convert(parameter.default_value.value(), parameter));
    }
    op->call(stack);
    return stack.at(formula.output);
  }

  c10::IValue Leaf(const Formula& formula) {
    const Outcome& outcome = leaves_(formula.kind);
    TORCH_CHECK(outcome.returned(), outcome.message);
    const Array& array = outcome.results.at(formula.output);
    const at::Tensor view =
        at::from_blob(const_cast<std::byte*>(array.data), View(array.sizes),
                      View(array.strides), ToScalarType(array.dtype));
    return view.to(ToScalarType(Widest(array.dtype)), /*non_blocking=*/false,
                   /*copy=*/true, c10::MemoryFormat::Contiguous);
  }

  const Case& given_;
  Leaves leaves_;
  std::optional<Case> case_;
  std::map<const Value*, c10::IValue> tensors_;
};

}  // namespace

Outcome Evaluate(const Formula& formula, const Case& c, Leaves leaves,
                 const Dims* sizes) {
  try {
    auto result = std::make_shared<at::Tensor>(
        Evaluator(c, leaves)
            .Evaluate(formula, {.type = Type::kTensor})
            .toTensor());
    if (sizes != nullptr) *result = result->expand(View(*sizes));
    return {.results = {ToArray(*result)}, .memory = result};
  } catch (const std::exception& error) {
    return {.kind = Outcome::Kind::kRefused,
            .message = FirstLine(error.what())};
  }
}

}  // namespace opsieve
