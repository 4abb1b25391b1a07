// Operator schemas from LibTorch's dispatcher, as plain data.

#ifndef OPSIEVE_BACKENDS_SCHEMA_H_
#define OPSIEVE_BACKENDS_SCHEMA_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"
#include "core/status.h"

namespace opsieve {

// The types of parameter that a case can hold a value for.
enum class Type : uint8_t {
  kTensor,
  kTensors,
  kOptionalTensors,
  kInt,
  kInts,
  kFloat,
  kFloats,
  kBool,
  kBools,
  kScalar,
  kString,
  kScalarType,
  kMemoryFormat,
  kLayout,
  kDevice,
  kOther,
};
OPSIEVE_ENUM_NAMES(Type, "Tensor", "Tensor[]", "Tensor?[]", "int", "int[]",
                   "float", "float[]", "bool", "bool[]", "Scalar", "str",
                   "ScalarType", "MemoryFormat", "Layout", "Device",
                   "a type that opsieve cannot make")

struct Parameter {
  // `value` in this parameter's own form, if it can be passed: 1 becomes 1.0
  // for a float and [1, 1] for an int[2].
  std::optional<Value> Coerce(const Value& value) const;

  std::string name;
  Type type = Type::kOther;
  bool optional = false;
  int list_size = 0;  // N of int[N].
  std::optional<Value> default_value;
  bool written = false;
  bool is_out = false;
};

struct Schema {
  const Parameter* Find(std::string_view parameter) const;

  // Checks names and types, and gives every argument, in the schema's order.
  absl::StatusOr<std::vector<Argument>> Complete(
      const std::vector<Argument>& args) const;

  std::string name;
  std::vector<Parameter> parameters;
  size_t result_count = 0;
  // The parameter that the results are views of, if any.
  std::string viewed;
  // It has a kernel for autograd, as a custom operator with a backward does.
  bool has_autograd_kernel = false;
};

// Null if no such operator is registered. The result lives for good.
const Schema* FindSchema(std::string_view op);

// The out= and in-place forms of a functional operator.
std::vector<const Schema*> SiblingsOf(const Schema& schema);

// Loads a TORCH_LIBRARY, and returns the operators that it defines.
absl::StatusOr<std::vector<std::string>> LoadLibrary(const std::string& path);

// In the order of c10::MemoryFormat.
inline constexpr std::string_view kMemoryFormats[] = {
    "contiguous_format", "preserve_format", "channels_last",
    "channels_last_3d"};

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_SCHEMA_H_
