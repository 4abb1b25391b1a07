// The stored form of patterns. Only `opsieve import-samples` writes it.

#include "core/case_json.h"
#include "generators/samples/pattern.h"

namespace opsieve {
namespace {

constexpr int64_t kLargest = int64_t{1} << 32;

Json ToJson(const Variable& variable) {
  Json json = {{variable.is_size ? "size" : "int",
                {variable.low, variable.usual, variable.high}}};
  for (const auto& [position, times, plus, argument] : variable.uses) {
    json["at"].push_back(times == 1 && plus == 0 ? Json(position)
                                                 : Json{position, times, plus});
  }
  if (variable.cap) json["cap"] = {variable.cap->variable, variable.cap->plus};
  return json;
}

Json ToJson(const Operand& operand) {
  Json json = {{"holds", Name(operand.contents)}};
  if (operand.sorted) json["sorted"] = true;
  if (operand.written) json["written"] = true;
  if (operand.contents == Contents::kIndices)
    json["range"] = {operand.low, operand.high};
  if (!operand.bound.empty()) json["bound"] = operand.bound;
  for (const DType dtype : operand.other_dtypes)
    json["dtypes"].push_back(Name(dtype));
  return json;
}

std::vector<JsonNode> Exactly(size_t count, const JsonNode& node) {
  std::vector<JsonNode> items = node.Items();
  if (items.size() != count)
    node.Fail(absl::StrCat("expected ", count, " items"));
  return items;
}

int IndexBelow(size_t count, const JsonNode& node) {
  return static_cast<int>(node.Integer(0, static_cast<int64_t>(count) - 1));
}

int64_t Moderate(const JsonNode& node) {
  return node.Integer(-kLargest, kLargest);
}

Variable ReadVariable(const JsonNode& node,
                      const std::vector<Integer>& integers, size_t variables) {
  const size_t positions = integers.size();
  node.AllowKeys({"size", "int", "at", "cap"});
  const bool is_size = node.Find("size").has_value();
  const auto values = Exactly(3, node[is_size ? "size" : "int"]);
  Variable variable = {.is_size = is_size,
                       .usual = Moderate(values[1]),
                       .low = Moderate(values[0]),
                       .high = Moderate(values[2])};
  for (const JsonNode& use : node["at"].Items()) {
    if (use.json().is_number()) {
      variable.uses.push_back({IndexBelow(positions, use)});
    } else {
      const auto parts = Exactly(3, use);
      variable.uses.push_back({IndexBelow(positions, parts[0]),
                               parts[1].Integer(1, 1 << 20),
                               Moderate(parts[2])});
    }
    variable.uses.back().argument =
        integers[variable.uses.back().position].argument;
  }
  if (variable.uses.empty()) node["at"].Fail("expected a position");
  if (const auto cap = node.Find("cap")) {
    const auto parts = Exactly(2, *cap);
    variable.cap = {IndexBelow(variables, parts[0]), Moderate(parts[1])};
  }
  return variable;
}

Operand ReadOperand(const JsonNode& node, const Tensor& tensor,
                    size_t positions) {
  node.AllowKeys({"holds", "sorted", "written", "range", "bound", "dtypes"});
  Operand operand = {node["holds"].Named<Contents>(), node.Flag("sorted"),
                     node.Flag("written")};
  if (tensor.rank() == 0 &&
      (operand.sorted || operand.contents == Contents::kDefinite))
    node.Fail("its tensor has no dim");
  if (const auto range = node.Find("range")) {
    const auto ends = Exactly(2, *range);
    operand.low = ends[0].Integer();
    operand.high = ends[1].Integer();
  }
  for (const JsonNode& position : node.List("bound"))
    operand.bound.push_back(IndexBelow(positions, position));
  for (const JsonNode& dtype : node.List("dtypes"))
    operand.other_dtypes.push_back(dtype.Named<DType>());
  return operand;
}

Slicing ReadSlicing(const JsonNode& node) {
  node.AllowKeys({"of", "result"});
  Slicing slicing = {.result_dim = node["result"].Integer(0, kMaxRank)};
  for (const JsonNode& item : node["of"].Items()) {
    const auto parts = Exactly(2, item);
    slicing.arguments.emplace_back(parts[0].String(),
                                   parts[1].Integer(0, kMaxRank));
  }
  return slicing;
}

DTypes ReadDTypes(const JsonNode& node) {
  DTypes dtypes;
  for (const JsonNode& item : node.Items()) dtypes.insert(item.Named<DType>());
  return dtypes;
}

}  // namespace

Json ToJson(const Pattern& pattern) {
  Json json = {{"sample", ToJson(pattern.sample)},
               {"dtypes", Names(pattern.dtypes)}};
  for (const Variable& variable : pattern.variables)
    json["variables"].push_back(ToJson(variable));
  for (const Operand& operand : pattern.operands)
    json["operands"].push_back(ToJson(operand));
  for (const auto& [argument, others] : pattern.options) {
    Json& option = json["options"].emplace_back(Json::array({argument}));
    for (const Value& value : others) option.push_back(ToJson(value));
  }
  for (const Slicing& slicing : pattern.slicings) {
    Json& item = json["slicings"].emplace_back();
    for (const auto& [name, dim] : slicing.arguments)
      item["of"].push_back(Json::array({name, dim}));
    item["result"] = slicing.result_dim;
  }
  return json;
}

Pattern ReadPattern(const JsonNode& node) {
  node.AllowKeys(
      {"sample", "dtypes", "variables", "operands", "options", "slicings"});
  Pattern pattern = {ReadCase(node["sample"]), ReadDTypes(node["dtypes"])};
  const std::vector<Integer> integers = IntegersOf(pattern.sample);
  const std::vector<JsonNode> variables = node.List("variables");
  for (const JsonNode& item : variables)
    pattern.variables.push_back(ReadVariable(item, integers, variables.size()));
  const auto tensors = pattern.sample.tensors();
  const std::vector<JsonNode> operands = node.List("operands");
  if (operands.size() != tensors.size())
    node.Fail("expected an operand for each tensor");
  for (size_t i = 0; i < tensors.size(); ++i)
    pattern.operands.push_back(
        ReadOperand(operands[i], *tensors[i], integers.size()));
  for (const JsonNode& item : node.List("options")) {
    const std::vector<JsonNode> parts = item.Items();
    if (parts.size() < 2) item.Fail("expected a name and its values");
    Option& option = pattern.options.emplace_back(Option{parts[0].String()});
    for (const JsonNode& value : std::span(parts).subspan(1))
      option.others.push_back(ReadValue(value));
  }
  for (const JsonNode& item : node.List("slicings"))
    pattern.slicings.push_back(ReadSlicing(item));
  return pattern;
}

Json ToJson(const Nature& nature) {
  Json json = {{"dtypes", Names(nature.dtypes)}};
  if (nature.random) json["random"] = true;
  if (!nature.unspecified.empty()) json["unspecified"] = nature.unspecified;
  return json;
}

Nature ReadNature(const JsonNode& node) {
  node.AllowKeys({"dtypes", "random", "unspecified"});
  Nature nature = {ReadDTypes(node["dtypes"]), node.Flag("random")};
  for (const JsonNode& output : node.List("unspecified"))
    nature.unspecified.push_back(IndexBelow(INT32_MAX, output));
  return nature;
}

}  // namespace opsieve
