#include "engine/manifest/reference.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "backends/binding.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

Type TypeOf(Signature::Kind kind) {
  using enum Signature::Kind;
  if (kind == kTensor) return Type::kTensor;
  return kind == kInt     ? Type::kInt
         : kind == kFloat ? Type::kFloat
                          : Type::kBool;
}

Schema InputsOf(const Signature& signature) {
  Schema schema = {.name = "the shader", .result_count = 1};
  for (const Signature::Argument& argument : signature.arguments) {
    if (argument.role == Signature::Role::kOut) continue;
    Parameter& parameter = schema.parameters.emplace_back(
        Parameter{argument.name, TypeOf(argument.kind), argument.optional});
    // A scalar may be the shader's own affair, as a tile's size is.
    if (parameter.type != Type::kTensor) parameter.default_value = None();
  }
  return schema;
}

}  // namespace

absl::StatusOr<std::string> ReferenceCode(const std::string& text,
                                          const Signature& signature) {
  static const LazyRE2 kOperator = {
      R"((?s)\s*(\w+)::(\w+)[.\w]*\s*(?:\((.*)\))?\s*)"};
  std::string space, name, pins;
  if (!RE2::FullMatch(text, *kOperator, &space, &name, &pins)) return text;
  OPSIEVE_ASSIGN_OR_RETURN(const Like like,
                           Like::Parse(absl::StripAsciiWhitespace(text)));
  const Schema* twin = FindSchema(like.op);
  if (twin == nullptr)
    return UserError(
        "there is no operator ", like.op,
        space == "aten" ? "" : "; --load the library that defines it");
  const Schema inputs = InputsOf(signature);
  OPSIEVE_ASSIGN_OR_RETURN(const Binding binding,
                           Binding::Create(inputs, *twin, like.pins));
  // Passing each of the twin's parameters its own name shows where it goes.
  Case names;
  for (const Parameter& parameter : twin->parameters)
    names.Set(parameter.name, parameter.name);
  std::vector<std::string> arguments;
  for (const auto& [own, source] : binding.Call(names, {}).args) {
    const auto& parameter = std::get<std::string>(source);
    if (std::ranges::contains(like.pins, parameter, &Argument::name))
      return UserError("\"", parameter,
                       "\" is pinned, and is in the signature too");
    arguments.push_back(absl::StrCat(parameter, "=", own));
  }
  if (!like.pins.empty()) arguments.push_back(pins);
  return absl::StrCat("torch.ops.", space, ".", name, "(",
                      absl::StrJoin(arguments, ", "), ")");
}

}  // namespace opsieve
