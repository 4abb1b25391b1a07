// One call of one operator, and what is expected of it.

#ifndef OPSIEVE_CORE_CASE_H_
#define OPSIEVE_CORE_CASE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/dtype.h"
#include "core/layout.h"
#include "core/tensor.h"

namespace opsieve {

using None = std::monostate;
using Floats = std::vector<double>;
using Tensors = std::vector<std::optional<Tensor>>;

// Memory formats, layouts and devices are strings, and lists of bools are Dims.
using Value = std::variant<None, bool, int64_t, double, Complex, std::string,
                           DType, Dims, Floats, Tensor, Tensors>;

Value ToValue(const Number& number);
std::optional<Number> ToNumber(const Value& value);

struct Argument {
  std::string name;
  Value value;
};

enum class Expect : uint8_t {
  kResult,    // A valid case.
  kError,     // An invalid case, which breaks one rule.
  kAnything,  // An extreme case: any clean result or error will do.
};
OPSIEVE_ENUM_NAMES(Expect, "result", "error", "anything")

struct Expectation {
  Expect kind = Expect::kResult;
  // The rule that is broken, or the argument that is absurd.
  std::string cause;
  // LibTorch's exception, by its Python name, and a regex for its message.
  std::string error_type;
  std::string pattern;
  // The rule is a limit of LibTorch's, which other kernels need not have.
  bool libtorch_only = false;
};

enum class OutSize : uint8_t { kExact, kEmpty, kWrong };
OPSIEVE_ENUM_NAMES(OutSize, "exact", "empty", "wrong")

// Where results go. This is a recipe, because only running the operator tells
// their sizes.
struct Out {
  Layout layout = Layout::kContiguous;
  uint32_t variant = 0;
  OutSize size = OutSize::kExact;
  std::optional<DType> dtype;  // If not the result's own.
  std::optional<Placement> placement;

  bool operator==(const Out&) const = default;
};

// How a kernel hands over its results.
enum class Form : uint8_t {
  kFunctional,
  kInPlace,
  kOut,     // As ATen's out=, which resizes and may cast.
  kBuffer,  // Into tensors of just the right sizes and dtypes.
};
OPSIEVE_ENUM_NAMES(Form, "functional", "in_place", "out", "buffer")

struct Case {
  // Null if the argument is left at its default.
  const Value* Find(std::string_view name) const;
  template <typename T>
  const T* Find(std::string_view name) const {
    return std::get_if<T>(Find(name));
  }
  template <typename T>
  T Get(std::string_view name, const T& fallback) const {
    const T* value = Find<T>(name);
    return value ? *value : fallback;
  }
  // The argument must be there.
  const Tensor& tensor(std::string_view name) const {
    return std::get<Tensor>(args.at(Position(name)).value);
  }
  // Past the end if there is no such argument.
  size_t Position(std::string_view name) const;
  void Set(std::string_view name, Value value);

  // In the order of the arguments.
  absl::InlinedVector<Tensor*, 6> tensors();
  absl::InlinedVector<const Tensor*, 6> tensors() const;
  // Names for `tensors()`: "self", "indices[1]".
  std::vector<std::string> TensorNames() const;
  // Over those: the sum of their elements, and the highest rank or 0.
  int64_t numel() const;
  int64_t max_rank() const;

  std::string op;
  // The operator that `op` must act as, with any pinned arguments. If set,
  // `args` are that operator's.
  std::string like;
  // The back end that replays the case unless another is selected.
  std::string backend;
  std::vector<Argument> args;
  Out out;
  uint64_t seed = 0;  // For random operators.
  Expectation expect;
};

absl::Status Validate(const Case& c);

}  // namespace opsieve

#endif  // OPSIEVE_CORE_CASE_H_
