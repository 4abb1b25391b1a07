#include <cmath>

#include "core/case_json.h"
#include "core/fill.h"
#include "core/recording.h"

namespace opsieve {
namespace {

Json RealToJson(double value) {
  return std::isfinite(value) ? Json(value) : Json(ToText(value));
}

Json DimsToJson(DimsView dims) {
  return std::vector<int64_t>(dims.begin(), dims.end());
}

Json FillToJson(const Fill& fill) {
  Json json = {{"regime", Name(fill.regime)}};
  if (fill.seed != 0) json["seed"] = fill.seed;
  if (fill.dtype) json["dtype"] = Name(*fill.dtype);
  return json;
}

Json PlacementToJson(const Placement& placement) {
  Json json = {{"storage", Name(placement.storage)},
               {"packing", Name(placement.packing)}};
  if (placement.prepacked) json["prepacked"] = true;
  if (!placement.headroom.empty()) json["headroom"] = placement.headroom;
  return json;
}

void AddValues(const Tensor& tensor, Json& json) {
  if (!tensor.values.empty() || tensor.fill.absolute) {
    for (const Number& value : RecipeValues(tensor))
      json["values"].push_back(NumberToJson(value));
  } else if (tensor.numel() > 0) {
    if (tensor.fill.recording) {
      json["data"] = RecordingToJson(tensor);
    } else {
      json["fill"] = FillToJson(tensor.fill);
    }
    for (const auto& [index, value] : tensor.overrides) {
      json["overrides"].push_back(
          {{"index", DimsToJson(index)}, {"value", NumberToJson(value)}});
    }
  }
  if (const auto& range = tensor.fill.range) {
    json["range"] =
        Json::array({RealToJson(range->low), RealToJson(range->high)});
  }
}

Json TensorToJson(const Tensor& tensor) {
  Json json = {{"dtype", Name(tensor.dtype)},
               {"sizes", DimsToJson(tensor.sizes)}};
  if (tensor.strides != ContiguousStrides(tensor.sizes)) {
    json["strides"] = DimsToJson(tensor.strides);
  }
  if (tensor.offset != 0) json["offset"] = tensor.offset;
  AddValues(tensor, json);
  if (tensor.conj) json["conj"] = true;
  if (tensor.neg) json["neg"] = true;
  if (tensor.odd_bools) json["odd_bools"] = true;
  if (tensor.requires_grad) json["requires_grad"] = true;
  if (!tensor.shares.empty()) json["shares"] = tensor.shares;
  if (tensor.placement) json["placement"] = PlacementToJson(*tensor.placement);
  if (const auto& jagged = tensor.jagged) {
    json["jagged"] = {{"offsets", jagged->offsets},
                      {"lengths", jagged->lengths},
                      {"ragged_dim", jagged->ragged_dim},
                      {"cached_lengths", jagged->cached_lengths}};
  }
  return json;
}

Json OutToJson(const Out& out) {
  Json json = Json::object();
  if (out.layout != Layout::kContiguous) json["layout"] = Name(out.layout);
  if (out.variant != 0) json["variant"] = out.variant;
  if (out.size != OutSize::kExact) json["size"] = Name(out.size);
  if (out.dtype) json["dtype"] = Name(*out.dtype);
  if (out.placement) json["placement"] = PlacementToJson(*out.placement);
  return json;
}

Json ExpectationToJson(const Expectation& expect) {
  Json json = {{"kind", Name(expect.kind)}};
  if (!expect.cause.empty()) json["cause"] = expect.cause;
  if (!expect.error_type.empty()) json["type"] = expect.error_type;
  if (!expect.pattern.empty()) json["pattern"] = expect.pattern;
  if (expect.libtorch_only) json["libtorch_only"] = true;
  return json;
}

struct ValueWriter {
  Json operator()(None) const { return nullptr; }
  Json operator()(bool value) const { return value; }
  Json operator()(int64_t value) const { return value; }
  Json operator()(double value) const {
    return std::isfinite(value) ? Json(value) : Json{{"number", ToText(value)}};
  }
  Json operator()(Complex value) const {
    return {{"number", NumberToJson(value)}};
  }
  Json operator()(const std::string& value) const { return value; }
  Json operator()(DType dtype) const { return {{"scalar_type", Name(dtype)}}; }
  Json operator()(const Dims& dims) const { return DimsToJson(dims); }
  Json operator()(const Floats& floats) const {
    Json list = Json::array();
    for (const double value : floats) list.push_back(RealToJson(value));
    return {{"floats", list}};
  }
  Json operator()(const Tensor& tensor) const { return TensorToJson(tensor); }
  Json operator()(const Tensors& tensors) const {
    Json list = Json::array();
    for (const auto& tensor : tensors) {
      list.push_back(tensor ? TensorToJson(*tensor) : Json());
    }
    return {{"tensors", list}};
  }
};

}  // namespace

Json NumberToJson(const Number& number) {
  if (const auto* flag = std::get_if<bool>(&number)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&number)) return *integer;
  if (const auto* real = std::get_if<double>(&number)) return RealToJson(*real);
  const Complex value = AsComplex(number);
  return Json::array({RealToJson(value.real()), RealToJson(value.imag())});
}

Json ToJson(const Value& value) { return std::visit(ValueWriter(), value); }

Json ToJson(const Case& c) {
  Json json = {{"version", kCaseVersion}, {"op", c.op}};
  if (!c.like.empty()) json["like"] = c.like;
  if (!c.backend.empty()) json["backend"] = c.backend;
  json["args"] = Json::object();
  for (const auto& [name, value] : c.args) json["args"][name] = ToJson(value);
  if (c.out != Out()) json["out"] = OutToJson(c.out);
  if (c.seed != 0) json["seed"] = c.seed;
  if (c.expect.kind != Expect::kResult)
    json["expect"] = ExpectationToJson(c.expect);
  return json;
}

}  // namespace opsieve
