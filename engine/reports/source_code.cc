#include "engine/reports/source_code.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/fill.h"
#include "core/random.h"
#include "core/transforms.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr int64_t kMostValuesInSource = 256;

// In the order of DType, and of kMemoryFormats.
constexpr std::string_view kCppDTypes[] = {
    "Float",        "Double",        "Half",       "BFloat16", "Long",
    "Int",          "Short",         "Char",       "Byte",     "Bool",
    "ComplexFloat", "ComplexDouble", "ComplexHalf"};
constexpr std::string_view kCppMemoryFormats[] = {
    "Contiguous", "Preserve", "ChannelsLast", "ChannelsLast3d"};

bool IsPythonName(std::string_view name) {
  static constexpr LazyRE2 kName = {R"([A-Za-z_]\w*)"};
  static constexpr LazyRE2 kKeyword = {
      "False|None|True|and|as|assert|async|await|break|class|continue|def|del|"
      "elif|else|except|finally|for|from|global|if|import|in|is|lambda|"
      "nonlocal|not|or|pass|raise|return|try|while|with|yield"};
  return RE2::FullMatch(name, *kName) && !RE2::FullMatch(name, *kKeyword);
}

}  // namespace

std::string CommentText(std::string_view text) {
  // Python takes "coding: x" in a first line for the file's encoding, and the
  // full stop keeps a backslash from joining the next line to it in C++.
  return absl::StrReplaceAll(
             absl::CHexEscape(text),
             {{"coding:", "coding :"}, {"coding=", "coding ="}}) +
         ".";
}

std::string SourceWriter::String(std::string_view text) const {
  // Octal escapes mean bytes to C++, and to Python under this encoding.
  const std::string escaped = absl::CEscape(text);
  const bool ascii = std::ranges::all_of(text, [](char c) { return c >= 0; });
  return python_ && !ascii ? absl::StrCat("os.fsdecode(b\"", escaped, "\")")
                           : absl::StrCat("\"", escaped, "\"");
}

std::string SourceWriter::Literal(const Number& number, DType dtype) const {
  if (const auto* flag = std::get_if<bool>(&number))
    return python_ ? ToText(number) : *flag ? "true" : "false";
  if (const auto* integer = std::get_if<int64_t>(&number)) {
    if (python_) return ToText(number);
    return *integer == INT64_MIN ? "INT64_MIN" : absl::StrCat(*integer, "L");
  }
  if (const auto* complex = std::get_if<Complex>(&number)) {
    return absl::StrCat(python_ ? "complex(" : "c10::complex<double>(",
                        Literal(complex->real(), dtype), ", ",
                        Literal(complex->imag(), dtype), ")");
  }
  const std::string text = ToText(number, dtype);
  if (std::isfinite(AsDouble(number)))
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  return python_
             ? text
             : absl::StrReplaceAll(text, {{"inf", "kInf"}, {"nan", "kNan"}});
}

std::string SourceWriter::List(std::string_view cpp_item,
                               const std::vector<std::string>& items) const {
  const std::string joined = absl::StrJoin(items, ", ");
  if (python_) return absl::StrCat("[", joined, "]");
  return cpp_item.empty()
             ? absl::StrCat("{", joined, "}")
             : absl::StrCat("c10::List<", cpp_item, ">(",
                            items.empty() ? "" : "{" + joined + "}", ")");
}

std::string SourceWriter::Integers(DimsView dims) const {
  std::vector<std::string> items;
  for (const int64_t dim : dims) items.push_back(absl::StrCat(dim));
  return List("", items);
}

std::string SourceWriter::DTypeName(DType dtype) const {
  return python_ ? absl::StrCat("torch.", Name(dtype))
                 : absl::StrCat("at::k", kCppDTypes[static_cast<int>(dtype)]);
}

std::string SourceWriter::Operator(std::string_view op) const {
  const std::pair<std::string_view, std::string_view> name =
      absl::StrSplit(op, absl::MaxSplits('.', 1));
  if (!python_)
    return absl::StrCat("Op(", String(name.first), ", ", String(name.second),
                        ")");
  std::string path = "torch.ops";
  std::vector<std::string_view> parts =
      absl::StrSplit(name.first, absl::MaxSplits("::", 1));
  parts.push_back(name.second.empty() ? "default" : name.second);
  for (const std::string_view part : parts) {
    path = IsPythonName(part)
               ? absl::StrCat(path, ".", part)
               : absl::StrCat("getattr(", path, ", ", String(part), ")");
  }
  return path;
}

// What the storage holds, which conj and neg views and odd bools disguise.
std::string SourceWriter::StoredValues(const Tensor& tensor,
                                       const Case& owner) {
  Tensor packed = tensor;
  packed.values = Elements(owner, tensor);
  ApplyLayout(Layout::kContiguous, 0, packed);
  const int bytes = Info(tensor.dtype).bytes;
  std::string data(tensor.numel() * bytes, '\0');
  auto* elements = reinterpret_cast<std::byte*>(data.data());
  WriteElements(packed, elements);
  const DType dtype = tensor.odd_bools ? DType::kUInt8 : tensor.dtype;
  if (tensor.numel() > kMostValuesInSource) {
    const std::string file =
        absl::StrFormat("values-%08x.bin", HashText(data) & UINT32_MAX);
    files_[file] = data;
    return absl::StrCat(python_ ? "load(" : "Load(", String(file), ", ",
                        DTypeName(dtype), ")");
  }
  std::vector<std::string> items;
  items.reserve(tensor.numel());
  for (int64_t i = 0; i < tensor.numel(); ++i)
    items.push_back(Literal(Load(dtype, elements + i * bytes), dtype));
  return absl::StrCat(python_ ? "torch.tensor(" : "Values(", List("", items),
                      python_ ? ", dtype=" : ", ", DTypeName(dtype), ")");
}

std::string SourceWriter::Placed(const std::string& tensor) const {
  if (!on_device_) return tensor;
  return absl::StrCat(python_ ? "to_device(" : "ToDevice(", tensor, ")");
}

std::string SourceWriter::TensorExpression(const Tensor& tensor,
                                           const Case& owner) {
  const std::string geometry =
      absl::StrCat(Integers(tensor.sizes), ", ", Integers(tensor.strides), ", ",
                   tensor.offset);
  if (!tensor.shares.empty()) {
    return absl::StrCat("args[", String(tensor.shares),
                        python_ ? "]" : "].toTensor()", ".detach().as_strided(",
                        geometry, ")",
                        tensor.requires_grad ? ".requires_grad_()" : "");
  }
  if (tensor.fill.regime == Regime::kUnwritten) {
    return Placed(absl::StrCat(python_ ? "unwritten(" : "Unwritten(",
                               DTypeName(tensor.dtype), ", ", geometry, ")"));
  }
  std::string text =
      Placed(absl::StrCat(python_ ? "strided(" : "Strided(",
                          StoredValues(tensor, owner), ", ", geometry, ")"));
  if (tensor.odd_bools)
    absl::StrAppend(&text, ".view(", DTypeName(DType::kBool), ")");
  if (tensor.conj) text += ".conj()";
  if (tensor.neg) text += "._neg_view()";
  if (tensor.requires_grad) text += ".requires_grad_()";
  return text;
}

std::string SourceWriter::Expression(Type type, const Value& value,
                                     const Case& owner) {
  const char* none = python_ ? "None" : "std::nullopt";
  std::vector<std::string> items;
  if (std::holds_alternative<None>(value)) return none;
  if (const auto number = ToNumber(value)) return Literal(*number);
  if (const auto* dtype = std::get_if<DType>(&value)) return DTypeName(*dtype);
  if (const auto* tensor = std::get_if<Tensor>(&value))
    return TensorExpression(*tensor, owner);
  if (const auto* dims = std::get_if<Dims>(&value)) {
    for (const int64_t item : *dims)
      items.push_back(type == Type::kBools ? Literal(item != 0)
                                           : Literal(item));
    return List(type == Type::kBools ? "bool" : "int64_t", items);
  }
  if (const auto* floats = std::get_if<Floats>(&value)) {
    for (const double item : *floats) items.push_back(Literal(item));
    return List("double", items);
  }
  if (const auto* tensors = std::get_if<Tensors>(&value)) {
    for (const auto& item : *tensors)
      items.push_back(item ? TensorExpression(*item, owner) : none);
    return List(
        type == Type::kTensors ? "at::Tensor" : "std::optional<at::Tensor>",
        items);
  }
  const auto& text = std::get<std::string>(value);
  if (type == Type::kString) return String(text);
  if (type == Type::kDevice)
    return python_ ? "torch.device(\"cpu\")" : "at::Device(at::kCPU)";
  if (type == Type::kLayout) return python_ ? "torch.strided" : "at::kStrided";
  const ptrdiff_t format =
      std::ranges::find(kMemoryFormats, text) - kMemoryFormats;
  return python_
             ? "torch." + text
             : absl::StrCat("at::MemoryFormat::", kCppMemoryFormats[format]);
}

std::vector<std::pair<std::string, std::string>> SourceWriter::Arguments(
    const Case& call) {
  std::vector<std::pair<std::string, std::string>> arguments;
  const Schema& schema = *FindSchema(call.op);
  for (const auto& [name, value] : call.args) {
    const Parameter& parameter = *schema.Find(name);
    if (on_device_ && parameter.type == Type::kDevice) continue;
    // Tensors must stay where they are, to be told from those that share with
    // them.
    const bool has_tensors = parameter.type <= Type::kOptionalTensors;
    const Value coerced =
        has_tensors ? Value() : parameter.Coerce(value).value_or(value);
    arguments.emplace_back(
        String(name),
        Expression(parameter.type, has_tensors ? value : coerced, call));
  }
  for (const Parameter& parameter : schema.parameters) {
    if (on_device_ && parameter.type == Type::kDevice)
      arguments.emplace_back(String(parameter.name),
                             python_ ? "DEVICE" : "TheDevice()");
  }
  return arguments;
}

std::string SourceWriter::Expression(const Formula& formula,
                                     const Parameter& as) {
  const std::string widen = python_ ? "wide(" : "Wide(";
  switch (formula.kind) {
    case Formula::Kind::kConstant: {
      if (as.type == Type::kTensor)
        return absl::StrCat(widen, Expression(as.type, formula.constant, {}),
                            ", 1)");
      return Expression(
          as.type, as.Coerce(formula.constant).value_or(formula.constant), {});
    }
    case Formula::Kind::kArgument:
      return absl::StrCat(widen, "reference_args[", String(formula.name), "], ",
                          as.type == Type::kTensor ? 1 : 0, ")");
    case Formula::Kind::kCall:
      break;
    default:
      return absl::StrCat(
          widen, formula.kind == Formula::Kind::kTested ? "got[" : "want[",
          formula.output, "], 1)");
  }
  const Schema& schema = *FindSchema("aten::" + formula.name);
  std::vector<std::string> operands;
  for (const Formula& operand : *formula.operands) {
    const Parameter& parameter = schema.parameters[operands.size()];
    operands.push_back(absl::StrCat(
        python_ ? "" : "{", String(parameter.name), python_ ? ": " : ", ",
        Expression(operand, parameter), python_ ? "" : "}"));
  }
  return absl::StrCat(python_ ? "call(" : "Call(", Operator(schema.name), ", {",
                      absl::StrJoin(operands, ", "), "})[", formula.output,
                      "]");
}

}  // namespace opsieve
