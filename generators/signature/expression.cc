#include "generators/signature/expression.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <utility>

namespace opsieve {
namespace {

bool IsReal(const Number& number) {
  return std::holds_alternative<double>(number);
}
int64_t AsInteger(const Number& number) {
  const auto* integer = std::get_if<int64_t>(&number);
  return integer ? *integer : AsDouble(number) != 0;
}

absl::StatusOr<Number> Whole(double value) {
  if (!(std::abs(value) < 0x1p63)) return UserError("it overflows");
  return static_cast<int64_t>(value);
}

std::partial_ordering Order(const Number& a, const Number& b) {
  if (IsReal(a) || IsReal(b)) return AsDouble(a) <=> AsDouble(b);
  return AsInteger(a) <=> AsInteger(b);
}

absl::StatusOr<Number> OnReals(std::string_view op, double a, double b) {
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "pow") return std::pow(a, b);
  if (b == 0) return UserError("it divides by zero");
  if (op == "/") return a / b;
  if (op == "%") return a - b * std::floor(a / b);
  return Whole(op == "//" ? std::floor(a / b) : std::ceil(a / b));
}

absl::StatusOr<Number> OnIntegers(std::string_view op, int64_t a, int64_t b) {
  if (op == "pow") {
    const double power = std::pow(a, b);
    return b < 0 ? power : Whole(power);
  }
  if (op == "+" || op == "-" || op == "*") {
    int64_t result;
    if (op == "+"   ? __builtin_add_overflow(a, b, &result)
        : op == "-" ? __builtin_sub_overflow(a, b, &result)
                    : __builtin_mul_overflow(a, b, &result))
      return UserError("it overflows");
    return result;
  }
  if (b == 0) return UserError("it divides by zero");
  if (a == INT64_MIN && b == -1) return UserError("it overflows");
  const bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
  if (op == "%") return a % b + (rounded_up ? b : 0);
  return a / b - rounded_up + (op == "ceil_div" && a % b != 0);
}

absl::StatusOr<Number> OnTwo(std::string_view op, const Number& a,
                             const Number& b) {
  const std::partial_ordering order = Order(a, b);
  if (op == "==") return std::is_eq(order);
  if (op == "!=") return std::is_neq(order);
  if (op == "<") return std::is_lt(order);
  if (op == "<=") return std::is_lteq(order);
  if (op == ">") return std::is_gt(order);
  if (op == ">=") return std::is_gteq(order);
  if (op == "min") return std::is_lt(order) ? a : b;
  if (op == "max") return std::is_lt(order) ? b : a;
  return IsReal(a) || IsReal(b) ? OnReals(op, AsDouble(a), AsDouble(b))
                                : OnIntegers(op, AsInteger(a), AsInteger(b));
}

absl::StatusOr<Number> OnOne(std::string_view op, const Number& x) {
  if (op == "not") return AsDouble(x) == 0;
  if (op == "sqrt") return std::sqrt(AsDouble(x));
  if (op == "log2") return std::log2(AsDouble(x));
  if (op == "float") return AsDouble(x);
  if (op == "int") return IsReal(x) ? Whole(AsDouble(x)) : Number(AsInteger(x));
  return AsDouble(x) < 0 ? OnTwo("-", int64_t{0}, x) : x;
}

class Evaluator {
 public:
  Evaluator(const Variables& variables, const Case* c)
      : variables_(variables), case_(c) {}

  absl::StatusOr<Number> Of(const Expression& e) const {
    if (e.kind == Expression::Kind::kConstant) return e.constant;
    if (e.kind == Expression::Kind::kVariable) return Variable(e.name);
    if (e.kind == Expression::Kind::kAttribute) return Attribute(e);
    if (e.Is("len")) return Length(e.operands[0].name);
    OPSIEVE_ASSIGN_OR_RETURN(const Number first, Of(e.operands[0]));
    const bool holds = AsDouble(first) != 0;
    if (e.Is("if")) return Of(e.operands[holds ? 1 : 2]);
    if (e.Is("and")) return holds ? Of(e.operands[1]) : first;
    if (e.Is("or")) return holds ? first : Of(e.operands[1]);
    if (e.Is("in")) return IsAmong(first, std::span(e.operands).subspan(1));
    if (e.operands.size() == 1) return OnOne(e.name, first);
    OPSIEVE_ASSIGN_OR_RETURN(const Number second, Of(e.operands[1]));
    return OnTwo(e.name, first, second);
  }

 private:
  template <typename T>
  const T* Find(std::string_view name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? nullptr : std::get_if<T>(&found->second);
  }

  absl::StatusOr<Number> Variable(std::string_view name) const {
    if (const auto* whole = Find<int64_t>(name)) return *whole;
    if (const auto* real = Find<double>(name)) return *real;
    if (const auto* flag = Find<bool>(name)) return *flag;
    if (const auto* dims = Find<Dims>(name)) return Product(*dims);
    return UserError("the case has no ", name);
  }

  absl::StatusOr<Number> Length(std::string_view name) const {
    if (const auto* dims = Find<Dims>(name)) return std::ssize(*dims);
    return UserError("the case has no *", name);
  }

  absl::StatusOr<Number> IsAmong(const Number& item,
                                 std::span<const Expression> options) const {
    for (const Expression& option : options) {
      OPSIEVE_ASSIGN_OR_RETURN(const Number value, Of(option));
      if (std::is_eq(Order(item, value))) return true;
    }
    return false;
  }

  absl::StatusOr<Number> Attribute(const Expression& e) const {
    const Value* value = case_ ? case_->Find(e.name) : nullptr;
    if (e.attribute == "given")
      return value != nullptr && !std::holds_alternative<None>(*value);
    const auto* tensor = std::get_if<Tensor>(value);
    if (tensor == nullptr) return UserError("the case has no ", e.name);
    if (e.attribute == "offset") return tensor->offset;
    if (e.attribute == "rank") return tensor->rank();
    if (e.attribute == "numel") return tensor->numel();
    if (e.attribute == "itemsize") return int64_t{Info(tensor->dtype).bytes};
    OPSIEVE_ASSIGN_OR_RETURN(int64_t dim,
                             EvaluateInteger(e.operands[0], variables_, case_));
    if (dim >= tensor->rank()) return UserError(e.name, " has no dim ", dim);
    if (dim < 0) dim += tensor->rank();
    // As in broadcasting, there are any number of leading dims of size 1.
    if (e.attribute == "size") return dim < 0 ? 1 : tensor->sizes[dim];
    return dim < 0 ? tensor->extent() - tensor->offset : tensor->strides[dim];
  }

  const Variables& variables_;
  const Case* case_;
};

void AddLeaves(const Expression& e, std::vector<const Expression*>& leaves) {
  if (e.kind == Expression::Kind::kVariable ||
      e.kind == Expression::Kind::kAttribute)
    leaves.push_back(&e);
  for (const Expression& operand : e.operands) AddLeaves(operand, leaves);
}

}  // namespace

std::vector<const Expression*> Expression::Leaves() const {
  std::vector<const Expression*> leaves;
  AddLeaves(*this, leaves);
  return leaves;
}

Expression Apply(std::string_view operation, std::vector<Expression> operands) {
  return {Expression::Kind::kCall, std::string(operation), std::move(operands)};
}

bool IsEquation(const Expression& expression) {
  return expression.Is("==") &&
         std::ranges::none_of(expression.operands, [](const Expression& side) {
           return side.Is("%") || side.Is("len");
         });
}

absl::StatusOr<Number> Evaluate(const Expression& expression,
                                const Variables& variables, const Case* c) {
  return Evaluator(variables, c).Of(expression);
}

absl::StatusOr<int64_t> EvaluateInteger(const Expression& expression,
                                        const Variables& variables,
                                        const Case* c) {
  OPSIEVE_ASSIGN_OR_RETURN(const Number value,
                           Evaluate(expression, variables, c));
  if (IsReal(value)) return UserError(ToText(value), " is not an integer");
  return AsInteger(value);
}

}  // namespace opsieve
