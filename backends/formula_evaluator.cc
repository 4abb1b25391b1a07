#include "backends/formula_evaluator.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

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
      default:
        return Computed(formula);
    }
  }

 private:
  struct Key {
    const void* source = nullptr;
    Formula::Kind kind = Formula::Kind::kArgument;
    size_t output = 0;

    bool operator==(const Key&) const = default;
  };
  using Made = std::pair<Key, c10::IValue>;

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

  c10::IValue Argument(const std::string& name, const Parameter& as) {
    if (!case_) case_ = Widened(Plain(given_));
    const Value* value = case_->Find(name);
    if (value == nullptr) return {};
    if (!std::holds_alternative<Tensor>(*value)) return Convert(*value, as);
    return Once({value}, [&] { return Convert(*value, as); });
  }

  c10::IValue Computed(const Formula& formula) {
    return Once({formula.operands.get(), formula.kind, formula.output}, [&] {
      return formula.kind == Formula::Kind::kCall ? Call(formula)
                                                  : Leaf(formula);
    });
  }

  // No formula writes to an operand, so each tensor is made only once.
  c10::IValue Once(const Key& key, absl::FunctionRef<c10::IValue()> make) {
    const auto found = std::ranges::find(made_, key, &Made::first);
    if (found != made_.end()) return found->second;
    return made_.emplace_back(key, make()).second;
  }

  c10::IValue Call(const Formula& formula) {
    const TorchOperator* op = FindTorchOperator("aten::" + formula.name);
    TORCH_CHECK(op != nullptr, "there is no operator ", formula.name);
    torch::jit::Stack stack;
    stack.reserve(op->schema.parameters.size());
    const std::vector<Formula>& operands = *formula.operands;
    for (const Parameter& parameter : op->schema.parameters) {
      stack.push_back(
          stack.size() < operands.size()
              ? Evaluate(operands[stack.size()], parameter)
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
  std::vector<Made> made_;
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
