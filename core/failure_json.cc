#include "core/failure_json.h"

#include "core/case_json.h"

namespace opsieve {

Json ToJson(const Run& run) {
  const RunOptions& options = run.options;
  Json json = {{"call", ToJson(run.call)},
               {"finite_poison", options.poison.input == kFinitePoison.input},
               {"guard_pages", options.guard_pages},
               {"wide_default", options.wide_default},
               {"threads", options.threads},
               {"backward", options.backward}};
  if (run.twin) json["twin"] = ToJson(*run.twin);
  return json;
}

Run ReadRun(const JsonNode& node) {
  return {
      ReadCase(node["call"]),
      {.poison = node.Flag("finite_poison") ? kFinitePoison : kNanPoison,
       .guard_pages = node.Flag("guard_pages"),
       .wide_default = node.Flag("wide_default"),
       .threads = static_cast<int>(node["threads"].Integer(1, INT32_MAX)),
       .backward = node.Flag("backward")},
      node.Find("twin") ? std::optional(ReadCase(node["twin"])) : std::nullopt};
}

Json ToJson(const ErrorMap& map) {
  return {{"sizes", map.sizes},
          {"cell", {map.height, map.width}},
          {"rows", map.rows}};
}

ErrorMap ReadErrorMap(const JsonNode& node) {
  const Dims cell = ReadDims(node["cell"]);
  if (cell.size() != 2) node["cell"].Fail("expected a height and a width");
  ErrorMap map = {ReadDims(node["sizes"]), cell[0], cell[1]};
  for (const JsonNode& row : node["rows"].Items())
    map.rows.push_back(row.String());
  return map;
}

Json ToJson(const Failure& failure) {
  Json json = {{"property", Name(failure.property)},
               {"symptom", Name(failure.symptom)},
               {"message", failure.message},
               {"signature", failure.signature},
               {"stage", Name(failure.stage)},
               {"detail", failure.detail},
               {"output", failure.output},
               {"argument", failure.argument},
               {"expected", ToJson(failure.expected)}};
  if (failure.run) json["run"] = ToJson(*failure.run);
  if (failure.baseline) json["baseline"] = ToJson(*failure.baseline);
  if (!failure.errors.rows.empty()) json["errors"] = ToJson(failure.errors);
  for (const Mismatch& mismatch : failure.mismatches) {
    json["mismatches"].push_back({{"index", ToJson(Value(mismatch.index))},
                                  {"expected", NumberToJson(mismatch.expected)},
                                  {"got", NumberToJson(mismatch.got)},
                                  {"allowed", NumberToJson(mismatch.allowed)}});
  }
  return json;
}

Failure ReadFailure(const JsonNode& node) {
  Failure failure{.property = node["property"].Named<Property>(),
                  .symptom = node["symptom"].Named<Symptom>(),
                  .message = node.Text("message"),
                  .signature = node.Text("signature"),
                  .stage = node["stage"].Named<Stage>(),
                  .detail = node.Text("detail"),
                  .output = static_cast<size_t>(node["output"].Integer(0)),
                  .argument = node.Text("argument"),
                  .expected = ReadValue(node["expected"])};
  if (const auto run = node.Find("run")) failure.run = ReadRun(*run);
  if (const auto baseline = node.Find("baseline"))
    failure.baseline = ReadRun(*baseline);
  if (const auto errors = node.Find("errors"))
    failure.errors = ReadErrorMap(*errors);
  for (const JsonNode& item : node.List("mismatches")) {
    failure.mismatches.push_back(
        {ReadDims(item["index"]), ReadNumber(item["expected"]),
         ReadNumber(item["got"]), AsDouble(ReadNumber(item["allowed"]))});
  }
  return failure;
}

}  // namespace opsieve
