// The arguments of a kernel that has no ATen twin:
// "out: Out[*b, d], input: [*b, 2*d]". See docs/reference/signatures.md.

#ifndef OPSIEVE_GENERATORS_SIGNATURE_SIGNATURE_H_
#define OPSIEVE_GENERATORS_SIGNATURE_SIGNATURE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/domain.h"
#include "generators/signature/expression.h"

namespace opsieve {

class Gen;

// Its cases have every argument, in order. An Out is a tensor of the
// `kUnwritten` regime, and an optional one that is left out is None.
struct Signature {
  enum class Kind : uint8_t { kTensor, kInt, kFloat, kBool, kSizes };
  enum class Role : uint8_t { kIn, kOut, kInOut };

  struct Dim {
    Expression size;
    bool variadic = false;  // `size` is the variable of a `*name`.
  };

  struct Bound {
    Expression value;
    bool open = false;
  };

  struct Argument {
    std::string name;
    Kind kind = Kind::kTensor;
    Role role = Role::kIn;
    bool optional = false;
    size_t position = 0;  // In the text.

    // The rest is for tensors.
    std::vector<Dim> dims;
    DTypes dtypes;         // If empty, the dtype of `dtype_of` or the main one.
    std::string dtype_of;  // An earlier tensor.
    Layouts layouts;       // Empty for all.
    bool rows = false;     // There may be a gap after each row, too.
    std::optional<std::pair<Bound, Bound>> range;
    bool distinct = false;
    bool sorted = false;
  };

  struct Constraint {
    Expression holds;
    std::string text;
  };

  // A named size or a scalar argument.
  struct Variable {
    std::string name;
    Kind kind = Kind::kInt;
    bool is_size = false;
    bool optional = false;
    size_t position = 0;
    // Those about it and earlier variables alone.
    std::vector<Constraint> constraints;
  };

  // A mistake is reported with its column. With a `first` name, the text
  // starts after that argument's colon.
  static absl::StatusOr<Signature> Parse(std::string_view text,
                                         std::string_view first = "");
  // An expression that may use this signature's names. Evaluate it with the
  // result of `VariablesOf`.
  absl::StatusOr<Expression> ParseExpression(std::string_view text) const;

  const Argument* FindArgument(std::string_view name) const;
  const Variable* FindVariable(std::string_view name) const;
  // What the main dtype may be.
  DTypes MainDTypes() const;

  // Works the named sizes out from the tensors. Fails if they do not fit.
  absl::StatusOr<Variables> VariablesOf(const Case& c) const;
  // Says how the case lies outside the signature, if it does.
  absl::Status Check(const Case& c) const;

  // Restates the domain's limits on tensors as limits on the named sizes.
  absl::Status Translate(Domain& domain) const;
  void Generate(Gen& g) const;

  std::vector<Argument> arguments;
  std::vector<Variable> variables;  // In the order in which they are drawn.
  // As declared. Empty if they were not.
  DTypes dtypes;
  Layouts layouts;
};

// The sizes of a tensor argument.
absl::StatusOr<Dims> SizesOf(const Signature::Argument& argument,
                             const Variables& variables);
// The inclusive bounds on its values, for one that has a range.
absl::StatusOr<Range> RangeOf(const Signature::Argument& argument, DType dtype,
                              const Variables& variables);
bool HasLayoutOf(const Signature::Argument& argument, const Tensor& tensor);
// The first of its constraints that is false. One about a variable that is
// absent holds.
const Signature::Constraint* FirstBroken(const Signature::Variable& variable,
                                         const Variables& variables);

}  // namespace opsieve

#endif  // OPSIEVE_GENERATORS_SIGNATURE_SIGNATURE_H_
