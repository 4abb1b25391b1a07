// Arithmetic and conditions over a case's named sizes, scalars and tensors.
// docs/reference/signatures.md gives the syntax.

#ifndef OPSIEVE_GENERATORS_SIGNATURE_EXPRESSION_H_
#define OPSIEVE_GENERATORS_SIGNATURE_EXPRESSION_H_

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/case.h"
#include "generators/signature/scanner.h"

namespace opsieve {

// The named sizes and the scalars of a case. A `*name` holds Dims, and counts
// as their product. One that the case leaves out is absent.
using Variables = std::map<std::string, Value, std::less<>>;

struct Expression {
  enum class Kind : uint8_t {
    kConstant,
    kVariable,
    kAttribute,  // `name`.`attribute`, with any index as its operand.
    kCall,       // An operator or a function.
  };

  bool Is(std::string_view operation) const {
    return kind == Kind::kCall && name == operation;
  }
  bool IsVariable(std::string_view variable) const {
    return kind == Kind::kVariable && name == variable;
  }
  // The variables and attributes in it, from left to right.
  std::vector<const Expression*> Leaves() const;

  Kind kind = Kind::kConstant;
  std::string name;
  std::vector<Expression> operands;
  Number constant = int64_t{0};
  std::string attribute;
  size_t position = 0;  // In the text.
};

Expression Apply(std::string_view operation, std::vector<Expression> operands);

// An equality that may fix a value, as "d % 8 == 0" and "len(b) == 1" do not.
bool IsEquation(const Expression& expression);

Expression ReadExpression(Scanner& scanner);
// What follows "in", as a condition on `item`: {1, 2}, [0, n] or [0, n).
Expression ReadMembership(Scanner& scanner, const Expression& item);

// `c` has the tensors, and may be null if there are no attributes. Overflow and
// division by zero are errors.
absl::StatusOr<Number> Evaluate(const Expression& expression,
                                const Variables& variables,
                                const Case* c = nullptr);
// Likewise, for one whose value must be whole.
absl::StatusOr<int64_t> EvaluateInteger(const Expression& expression,
                                        const Variables& variables,
                                        const Case* c = nullptr);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SIGNATURE_EXPRESSION_H_
