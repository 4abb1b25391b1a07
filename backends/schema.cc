#include "backends/schema.h"

#include <algorithm>

#include "core/case_text.h"

namespace opsieve {
namespace {

template <typename T>
std::optional<Value> IfHolds(const Value& value) {
  return std::holds_alternative<T>(value) ? std::optional(value) : std::nullopt;
}

std::optional<Value> IfOneOf(const Value& value,
                             std::span<const std::string_view> names) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || std::ranges::find(names, *text) == names.end())
    return std::nullopt;
  return value;
}

}  // namespace

std::optional<Value> Parameter::Coerce(const Value& value) const {
  if (std::holds_alternative<None>(value))
    return optional ? IfHolds<None>(value) : std::nullopt;
  const auto* integer = std::get_if<int64_t>(&value);
  const auto* dims = std::get_if<Dims>(&value);
  const auto* tensors = std::get_if<Tensors>(&value);
  switch (type) {
    case Type::kTensor:
      return IfHolds<Tensor>(value);
    case Type::kTensors:
      if (tensors &&
          !std::ranges::all_of(*tensors, &std::optional<Tensor>::has_value))
        break;
      [[fallthrough]];
    case Type::kOptionalTensors:
      return IfHolds<Tensors>(value);
    case Type::kInt:
      return dims && dims->size() == 1 ? Value(dims->front())
                                       : IfHolds<int64_t>(value);
    case Type::kInts:
      return integer ? Value(Dims(std::max(list_size, 1), *integer))
                     : IfHolds<Dims>(value);
    case Type::kBools:
      return IfHolds<Dims>(value);
    case Type::kFloat:
      return integer ? Value(static_cast<double>(*integer))
                     : IfHolds<double>(value);
    case Type::kFloats:
      return dims ? Value(Floats(dims->begin(), dims->end()))
                  : IfHolds<Floats>(value);
    case Type::kBool:
      return IfHolds<bool>(value);
    case Type::kScalar:
      return ToNumber(value) ? std::optional(value) : std::nullopt;
    case Type::kString:
      return IfHolds<std::string>(value);
    case Type::kScalarType:
      return IfHolds<DType>(value);
    case Type::kMemoryFormat:
      return IfOneOf(value, kMemoryFormats);
    case Type::kLayout:
      return IfOneOf(value, {{"strided"}});
    case Type::kDevice:
      return IfOneOf(value, {{"cpu"}});
    case Type::kOther:
      break;
  }
  return std::nullopt;
}

const Parameter* Schema::Find(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

absl::StatusOr<std::vector<Argument>> Schema::Complete(
    const std::vector<Argument>& args) const {
  for (const Argument& arg : args) {
    if (Find(arg.name) == nullptr)
      return UserError(name, " has no argument \"", arg.name, "\"");
  }
  std::vector<Argument> complete;
  for (const Parameter& parameter : parameters) {
    const auto given = std::ranges::find(args, parameter.name, &Argument::name);
    std::optional<Value> value = given == args.end()
                                     ? parameter.default_value
                                     : parameter.Coerce(given->value);
    if (!value) {
      return UserError(
          name, " needs ", Name(parameter.type), " for \"", parameter.name,
          "\"", given == args.end() ? "" : ", not " + Describe(given->value));
    }
    complete.push_back({parameter.name, *std::move(value)});
  }
  return complete;
}

}  // namespace opsieve
