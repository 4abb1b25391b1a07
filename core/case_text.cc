#include "core/case_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/fill.h"
#include "core/jagged.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int64_t kMostValuesShown = 36;

std::string Nested(std::span<const Number> values, DimsView sizes,
                   DType dtype) {
  if (sizes.empty()) return ToText(values[0], dtype);
  std::vector<std::string> rows;
  const size_t step = values.size() / sizes[0];
  for (size_t at = 0; at < values.size(); at += step) {
    rows.push_back(Nested(values.subspan(at, step), sizes.subspan(1), dtype));
  }
  return absl::StrCat("[", absl::StrJoin(rows, ", "), "]");
}

std::string DescribeValues(const Tensor& tensor) {
  if (tensor.numel() == 0) return "";
  if (tensor.fill.regime == Regime::kUnwritten) return " (unwritten)";
  if (tensor.numel() <= kMostValuesShown) {
    return " = " + Nested(RecipeValues(tensor), tensor.sizes, tensor.dtype);
  }
  if (tensor.fill.recording) return " (values in a side file)";
  // Shrinking mostly leaves zeros and a few other values.
  constexpr size_t kMostExceptions = 4;
  std::vector<Override> exceptions = tensor.overrides;
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    if (AsComplex(tensor.values[i]) == 0.0) continue;
    exceptions.push_back({Unravel(i, tensor.sizes), tensor.values[i]});
    if (exceptions.size() > kMostExceptions) return " (values in case.json)";
  }
  std::string text = absl::StrCat(
      " filled: ",
      Name(tensor.values.empty() ? tensor.fill.regime : Regime::kZeros));
  for (const auto& [index, value] : exceptions) {
    absl::StrAppend(&text, ", ", ToText(value, tensor.dtype), " at ",
                    DimsToText(index));
  }
  return text;
}

std::string DescribePlacement(const Placement& placement) {
  return absl::StrCat(
      " in ", Name(placement.storage), ", ", Name(placement.packing), "-packed",
      placement.prepacked ? ", prepacked" : "",
      placement.headroom.empty()
          ? ""
          : ", built larger by " + DimsToText(placement.headroom));
}

struct Describer {
  std::string operator()(None) const { return "None"; }
  std::string operator()(const std::string& text) const {
    return absl::StrCat("'", absl::CEscape(text), "'");
  }
  std::string operator()(DType dtype) const { return std::string(Name(dtype)); }
  std::string operator()(const Dims& dims) const { return DimsToText(dims); }
  std::string operator()(const Floats& floats) const {
    const std::vector<Number> values(floats.begin(), floats.end());
    return values.empty()
               ? "[]"
               : Nested(values, Dims{std::ssize(values)}, DType::kFloat64);
  }
  std::string operator()(const Tensor& tensor) const {
    std::string text =
        absl::StrCat(Name(tensor.dtype), DimsToText(tensor.sizes));
    if (tensor.strides != ContiguousStrides(tensor.sizes)) {
      absl::StrAppend(&text, " strides ", DimsToText(tensor.strides));
    }
    if (tensor.offset != 0) absl::StrAppend(&text, " offset ", tensor.offset);
    if (tensor.conj) text += " conj";
    if (tensor.neg) text += " neg";
    if (tensor.odd_bools) text += " with bytes other than 1 for True";
    if (tensor.requires_grad) text += " requires_grad";
    if (!tensor.shares.empty())
      absl::StrAppend(&text, " sharing ", tensor.shares);
    if (tensor.placement) text += DescribePlacement(*tensor.placement);
    if (tensor.jagged) text += DescribeJagged(*tensor.jagged);
    return text + DescribeValues(tensor);
  }
  std::string operator()(const Tensors& tensors) const {
    std::vector<std::string> items;
    items.reserve(tensors.size());
    for (const auto& tensor : tensors)
      items.push_back(tensor ? (*this)(*tensor) : "None");
    return absl::StrCat("[", absl::StrJoin(items, "; "), "]");
  }
  template <typename Scalar>
  std::string operator()(Scalar number) const {
    return ToText(number);
  }
};

// A kernel may treat the scalars 1.0 and 1 differently.
std::string DescribeArgument(const Value& value) {
  const std::string text = Describe(value);
  const bool looks_integral =
      std::holds_alternative<double>(value) && RE2::FullMatch(text, R"(-?\d+)");
  return looks_integral ? text + ".0" : text;
}

absl::StatusOr<Value> ParseList(std::string_view text) {
  Dims dims;
  Floats floats;
  for (const std::string_view item : SplitAtCommas(text)) {
    if (int64_t integer; absl::SimpleAtoi(item, &integer))
      dims.push_back(integer);
    if (!absl::SimpleAtod(item, &floats.emplace_back())) {
      return UserError("\"", item, "\" is not a number");
    }
  }
  return dims.size() == floats.size() ? Value(dims) : Value(floats);
}

}  // namespace

std::string DimsToText(DimsView dims) {
  return absl::StrCat("[", absl::StrJoin(dims, ", "), "]");
}

std::string Describe(const Value& value) {
  return std::visit(Describer(), value);
}

std::string Describe(const Case& c) {
  std::string text = c.op + "(";
  for (const auto& [name, value] : c.args) {
    absl::StrAppend(&text, "\n    ", name, ": ", DescribeArgument(value));
  }
  if (c.out.placement) {
    absl::StrAppend(&text, "\n    result", DescribePlacement(*c.out.placement));
  }
  return text + ")";
}

absl::StatusOr<Value> ParseValue(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text == "None") return None();
  if (text == "True" || text == "true") return true;
  if (text == "False" || text == "false") return false;
  if (int64_t integer; absl::SimpleAtoi(text, &integer)) return integer;
  if (double real; absl::SimpleAtod(text, &real)) return real;
  std::string inner;
  if (RE2::FullMatch(text, R"([\[(](.*)[\])])", &inner))
    return ParseList(inner);
  if (RE2::FullMatch(text, R"(['"](.*)['"])", &inner)) return inner;
  absl::ConsumePrefix(&text, "torch.");
  if (const auto dtype = FromName<DType>(text); dtype.ok()) return *dtype;
  if (RE2::FullMatch(text, R"([A-Za-z_]\w*)")) return std::string(text);
  return UserError("\"", text, "\" is not a value");
}

std::vector<std::string_view> SplitAtCommas(std::string_view text) {
  std::vector<std::string_view> parts;
  size_t begin = 0;
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (text[at] == ',' && depth == 0 && !quoted)) {
      const auto part =
          absl::StripAsciiWhitespace(text.substr(begin, at - begin));
      if (!part.empty()) parts.push_back(part);
      begin = at + 1;
      continue;
    }
    quoted ^= text[at] == '\'' || text[at] == '"';
    depth += text[at] == '[' || text[at] == '(';
    depth -= text[at] == ']' || text[at] == ')';
  }
  return parts;
}

}  // namespace opsieve
