#include <limits>
#include <utility>

#include "core/case_json.h"
#include "core/recording.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr size_t kMaxTensorsInList = 1 << 14;

double ReadReal(const JsonNode& node) {
  using Limits = std::numeric_limits<double>;
  if (node.json().is_number()) return node.json().get<double>();
  if (node.json() == "nan") return Limits::quiet_NaN();
  if (node.json() == "inf") return Limits::infinity();
  if (node.json() == "-inf") return -Limits::infinity();
  node.Fail(R"(expected a number, "nan", "inf" or "-inf")");
}

std::pair<double, double> ReadPair(const JsonNode& node) {
  const std::vector<JsonNode> items = node.Items();
  if (items.size() != 2) node.Fail("expected two numbers");
  return {ReadReal(items[0]), ReadReal(items[1])};
}

// An element of a tensor. Floats round, but nothing else is lost in silence.
Number ReadElement(const JsonNode& node, DType dtype) {
  const Number given = ReadNumber(node);
  const Number element = Cast(given, dtype);
  if (IsInexact(dtype) ? !IsComplex(dtype) && AsComplex(given).imag() != 0
                       : AsComplex(given) != AsComplex(element)) {
    node.Fail(absl::StrCat(ToText(given), " does not fit ", Name(dtype)));
  }
  return element;
}

// A number for each dim.
Dims ReadPerDim(const JsonNode& node) {
  if (std::ssize(node.json()) > kMaxRank) {
    node.Fail(absl::StrCat("rank ", node.json().size(),
                           " is past the limit of ", kMaxRank));
  }
  return ReadDims(node);
}

Fill ReadFill(const JsonNode& node) {
  node.AllowKeys({"regime", "seed", "dtype"});
  Fill fill{.regime = node["regime"].Named<Regime>()};
  if (const auto seed = node.Find("seed"))
    fill.seed = seed->Integer(0, UINT32_MAX);
  if (const auto dtype = node.Find("dtype")) fill.dtype = dtype->Named<DType>();
  return fill;
}

Placement ReadPlacement(const JsonNode& node) {
  node.AllowKeys({"storage", "packing", "prepacked", "headroom"});
  const std::optional<JsonNode> headroom = node.Find("headroom");
  return {node["storage"].Named<Storage>(), node["packing"].Named<Packing>(),
          node.Flag("prepacked"), headroom ? ReadPerDim(*headroom) : Dims()};
}

Jagged ReadJagged(const JsonNode& node) {
  node.AllowKeys({"offsets", "lengths", "ragged_dim", "cached_lengths"});
  Jagged jagged{.cached_lengths = node.Flag("cached_lengths")};
  for (const JsonNode& item : node["offsets"].Items()) {
    jagged.offsets.push_back(item.Integer(0));
  }
  for (const JsonNode& item : node.List("lengths")) {
    jagged.lengths.push_back(item.Integer(0));
  }
  if (const auto dim = node.Find("ragged_dim"))
    jagged.ragged_dim = dim->Integer(1);
  return jagged;
}

void ReadValues(const JsonNode& node, Tensor& tensor) {
  const auto fill = node.Find("fill");
  const auto values = node.Find("values");
  const auto data = node.Find("data");
  if (values && (fill || node.Find("overrides"))) {
    node.Fail(R"("values" cannot stand with "fill" or "overrides")");
  }
  if (data && (values || fill))
    node.Fail(R"("data" cannot stand with "values" or "fill")");
  if (fill) tensor.fill = ReadFill(*fill);
  if (data) ReadRecording(*data, tensor);
  for (const JsonNode& item : node.List("values")) {
    tensor.values.push_back(ReadElement(item, tensor.dtype));
  }
  if (!fill && !data && tensor.values.empty() && tensor.numel() != 0) {
    node.Fail(R"(a tensor needs "values" or a "fill")");
  }
  for (const JsonNode& item : node.List("overrides")) {
    item.AllowKeys({"index", "value"});
    tensor.overrides.push_back(
        {ReadPerDim(item["index"]), ReadElement(item["value"], tensor.dtype)});
  }
  if (const auto range = node.Find("range")) {
    const auto [low, high] = ReadPair(*range);
    tensor.fill.range = {low, high};
  }
}

Tensor ReadTensor(const JsonNode& node) {
  node.AllowKeys({"dtype", "sizes", "strides", "offset", "values", "fill",
                  "overrides", "range", "conj", "neg", "odd_bools",
                  "requires_grad", "shares", "placement", "jagged", "data"});
  Tensor tensor = Tensor::Contiguous(node["dtype"].Named<DType>(),
                                     ReadPerDim(node["sizes"]));
  if (const auto strides = node.Find("strides"))
    tensor.strides = ReadPerDim(*strides);
  if (const auto offset = node.Find("offset"))
    tensor.offset = offset->Integer();
  // Before the values, which may be many.
  if (const absl::Status valid = Validate(tensor); !valid.ok())
    node.Fail(valid.message());
  ReadValues(node, tensor);
  tensor.conj = node.Flag("conj");
  tensor.neg = node.Flag("neg");
  tensor.odd_bools = node.Flag("odd_bools");
  tensor.requires_grad = node.Flag("requires_grad");
  tensor.shares = node.Text("shares");
  if (const auto place = node.Find("placement"))
    tensor.placement = ReadPlacement(*place);
  if (const auto jagged = node.Find("jagged"))
    tensor.jagged = ReadJagged(*jagged);
  return tensor;
}

Value ReadTagged(const JsonNode& node) {
  node.AllowKeys({"number", "scalar_type", "floats", "tensors"});
  if (const auto number = node.Find("number"))
    return ToValue(ReadNumber(*number));
  if (const auto dtype = node.Find("scalar_type")) return dtype->Named<DType>();
  if (const auto list = node.Find("floats")) {
    Floats floats;
    for (const JsonNode& item : list->Items()) floats.push_back(ReadReal(item));
    return floats;
  }
  if (node["tensors"].json().size() > kMaxTensorsInList)
    node.Fail(
        absl::StrCat("past the limit of ", kMaxTensorsInList, " tensors"));
  Tensors tensors;
  for (const JsonNode& item : node["tensors"].Items()) {
    tensors.emplace_back();
    if (!item.json().is_null()) tensors.back() = ReadTensor(item);
  }
  return tensors;
}

Out ReadOut(const JsonNode& node) {
  node.AllowKeys({"layout", "variant", "size", "dtype", "placement"});
  Out out;
  if (const auto layout = node.Find("layout"))
    out.layout = layout->Named<Layout>();
  if (kAliasedLayouts.contains(out.layout)) node.Fail("results cannot overlap");
  if (const auto variant = node.Find("variant"))
    out.variant = variant->Integer(0, UINT32_MAX);
  if (const auto size = node.Find("size")) out.size = size->Named<OutSize>();
  if (const auto dtype = node.Find("dtype")) out.dtype = dtype->Named<DType>();
  if (const auto place = node.Find("placement"))
    out.placement = ReadPlacement(*place);
  return out;
}

Expectation ReadExpectation(const JsonNode& node) {
  node.AllowKeys({"kind", "cause", "type", "pattern", "libtorch_only"});
  Expectation expect{node["kind"].Named<Expect>(), node.Text("cause"),
                     node.Text("type"), node.Text("pattern"),
                     node.Flag("libtorch_only")};
  if (const RE2 regex(expect.pattern, RE2::Quiet); !regex.ok()) {
    node["pattern"].Fail(regex.error());
  }
  return expect;
}

}  // namespace

Number ReadNumber(const JsonNode& node) {
  if (node.json().is_boolean()) return node.Bool();
  if (node.json().is_number_integer()) return node.Integer();
  if (!node.json().is_array()) return ReadReal(node);
  const auto [real, imaginary] = ReadPair(node);
  return Complex(real, imaginary);
}

Dims ReadDims(const JsonNode& node) {
  Dims dims;
  for (const JsonNode& item : node.Items()) dims.push_back(item.Integer());
  return dims;
}

Value ReadValue(const JsonNode& node) {
  const Json& json = node.json();
  if (json.is_null()) return None();
  if (json.is_string()) return node.String();
  if (json.is_array()) return ReadDims(node);
  if (!json.is_object()) return ToValue(ReadNumber(node));
  return json.size() == 1 && !json.contains("sizes") ? ReadTagged(node)
                                                     : ReadTensor(node);
}

Case ReadCase(const JsonNode& node) {
  node.CheckVersion(kCaseVersion);
  node.AllowKeys(
      {"version", "op", "like", "backend", "args", "out", "seed", "expect"});
  Case c{node["op"].String(), node.Text("like"), node.Text("backend")};
  const JsonNode args = node["args"];
  if (!args.json().is_object()) args.Fail("expected an object");
  for (const auto& arg : args.json().items()) {
    c.args.push_back({arg.key(), ReadValue(args[arg.key()])});
  }
  if (const auto out = node.Find("out")) c.out = ReadOut(*out);
  if (const auto seed = node.Find("seed")) c.seed = seed->Integer(0);
  if (const auto expect = node.Find("expect"))
    c.expect = ReadExpectation(*expect);
  if (const absl::Status valid = Validate(c); !valid.ok())
    args.Fail(valid.message());
  return c;
}

absl::StatusOr<Case> ParseCase(std::string_view text) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ParseJson(text));
  return Read(json, ReadCase);
}

}  // namespace opsieve
