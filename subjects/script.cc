#include "subjects/script.h"

#include <torch/csrc/jit/api/compilation_unit.h>
#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/frontend/resolver.h>
#include <torch/csrc/jit/runtime/graph_executor.h>

#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "backends/torch_values.h"
#include "core/case_file.h"
#include "re2/re2.h"
#include "subjects/parameters.h"

namespace opsieve {
namespace {

namespace jit = torch::jit;

constexpr size_t kLongestCode = 1 << 16;

// torch.ops, or a namespace of it.
class Operators : public jit::SugaredValue {
 public:
  explicit Operators(std::string space = "") : space_(std::move(space)) {}

  std::string kind() const override { return "module"; }

  jit::SugaredValuePtr attr(const jit::SourceRange&, jit::GraphFunction&,
                            const std::string& name) override {
    if (space_.empty()) return std::make_shared<Operators>(name);
    return std::make_shared<jit::BuiltinFunction>(
        c10::Symbol::fromQualString(space_ + "::" + name), std::nullopt);
  }

 private:
  std::string space_;
};

// Both the module `torch`, and what names that are not the code's own refer to.
class Torch : public jit::SugaredValue, public jit::Resolver {
 public:
  std::string kind() const override { return "module"; }

  jit::SugaredValuePtr attr(const jit::SourceRange& place,
                            jit::GraphFunction& function,
                            const std::string& name) override {
    jit::SugaredValuePtr value = resolveValue(name, function, place);
    return value ? value : SugaredValue::attr(place, function, name);
  }

  jit::SugaredValuePtr resolveValue(const std::string& name,
                                    jit::GraphFunction& function,
                                    const jit::SourceRange&) override {
    if (RE2::FullMatch(name, "torch|nn|functional|F|math"))
      return std::make_shared<Torch>();
    if (name == "ops") return std::make_shared<Operators>();
    const auto constant = [&](const c10::IValue& value) {
      return std::make_shared<jit::SimpleValue>(
          function.graph()->insertConstant(value));
    };
    if (const absl::StatusOr<DType> dtype = FromName<DType>(name); dtype.ok())
      return constant(ToScalarType(*dtype));
    if (name == "float") return constant(at::kFloat);
    if (name == "long") return constant(at::kLong);
    if (name == "inf") return constant(double{INFINITY});
    if (name == "pi") return constant(M_PI);
    const c10::Symbol symbol = c10::Symbol::aten(name);
    if (jit::getAllOperatorsFor(symbol).empty()) return nullptr;
    return std::make_shared<jit::BuiltinFunction>(symbol, std::nullopt);
  }
};

// The code's lines, with semicolons outside brackets as line breaks, and with
// the lines that brackets hold together joined.
std::vector<std::string> Statements(std::string_view code) {
  std::vector<std::string> lines(1);
  int depth = 0;
  bool in_comment = false;
  bool after_semicolon = false;
  for (const char c : code) {
    in_comment = c == '#' || (in_comment && c != '\n');
    if (in_comment || c == '\r' || (after_semicolon && c == ' ')) continue;
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    after_semicolon = c == ';';
    if (depth > 0 || (c != '\n' && c != ';')) {
      lines.back() += c == '\n' || c == '\t' ? ' ' : c;
    } else {
      const size_t indent = lines.back().find_first_not_of(' ');
      lines.emplace_back(c == ';' ? std::min(indent, lines.back().size()) : 0,
                         ' ');
    }
  }
  std::erase_if(lines, [](const std::string& line) {
    return absl::StripAsciiWhitespace(line).empty();
  });
  return lines;
}

// Those that are no arguments.
std::vector<const Signature::Variable*> NamedSizes(const Signature& signature) {
  std::vector<const Signature::Variable*> sizes;
  for (const Signature::Variable& variable : signature.variables) {
    if (!signature.FindArgument(variable.name)) sizes.push_back(&variable);
  }
  return sizes;
}

// Returns the last expression, or else what the written arguments now name.
void AddReturn(const Signature& signature, std::vector<std::string>& lines) {
  const size_t indent = lines[0].find_first_not_of(' ');
  std::string outline = lines.back();
  while (RE2::GlobalReplace(&outline, R"(\([^()]*\))", "") > 0) {
  }
  if (RE2::PartialMatch(outline, R"(^\s*return\b)")) return;
  if (lines.back().find_first_not_of(' ') == indent &&
      !RE2::PartialMatch(outline, "[^=!<>]=[^=]|^ *(if|for|while) ")) {
    lines.back().insert(indent, "return ");
    return;
  }
  std::vector<std::string_view> written;
  for (const Signature::Argument& argument : signature.arguments) {
    if (argument.role != Signature::Role::kIn) written.push_back(argument.name);
  }
  lines.push_back(absl::StrCat(std::string(indent, ' '), "return ",
                               absl::StrJoin(written, ", ")));
}

std::string Source(std::string_view code, const Signature& signature) {
  std::string source = "def reference(";
  for (const Signature::Argument& argument : signature.arguments) {
    absl::StrAppend(&source, argument.name, ": ",
                    argument.optional ? "Optional[" : "", TypeName(argument),
                    argument.optional ? "], " : ", ");
  }
  for (const Signature::Variable* size : NamedSizes(signature)) {
    absl::StrAppend(
        &source, size->name,
        size->kind == Signature::Kind::kSizes ? ": List[int], " : ": int, ");
  }
  source += "):\n";
  std::vector<std::string> lines = Statements(code);
  if (lines.empty()) return source;
  AddReturn(signature, lines);
  for (const std::string& line : lines)
    absl::StrAppend(&source, " ", line, "\n");
  return source;
}

// TorchScript's message and the line that it marks, as one line.
std::string Complaint(std::string_view message) {
  const std::vector<std::string_view> lines =
      absl::StrSplit(message, '\n', absl::SkipWhitespace());
  if (lines.empty()) return "it does not compile";
  const auto mark = std::ranges::find_if(
      lines, [](std::string_view line) { return line.ends_with("<--- HERE"); });
  const std::string_view problem = absl::StripAsciiWhitespace(lines[0]);
  if (mark == lines.end() || mark == lines.begin()) return std::string(problem);
  const size_t column = std::min(mark->find('~'), mark[-1].size());
  return absl::StrCat(absl::StripSuffix(absl::StripSuffix(problem, ":"), "."),
                      ", at \"", mark[-1].substr(column, 40), "\"");
}

// In the graph, since a method or an alias can reach an operator too.
absl::Status CheckTouchesNoFile(const jit::Block& block) {
  for (const jit::Node* node : block.nodes()) {
    const std::string_view op = node->kind().toQualString();
    if (TouchesFiles(op))
      return UserError(op, " touches files, so no reference may call it");
    for (const jit::Block* inner : node->blocks())
      OPSIEVE_RETURN_IF_ERROR(CheckTouchesNoFile(*inner));
    if (node->hasAttribute(jit::attr::Subgraph))
      OPSIEVE_RETURN_IF_ERROR(
          CheckTouchesNoFile(*node->g(jit::attr::Subgraph)->block()));
  }
  return absl::OkStatus();
}

// Only the sizes and the scalars.
Case Outline(const Signature& signature, const jit::Stack& arguments) {
  Case c;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const c10::IValue& given = arguments[i];
    Value& value =
        c.args.emplace_back(Argument{signature.arguments[i].name}).value;
    if (given.isInt()) value = given.toInt();
    if (given.isDouble()) value = given.toDouble();
    if (given.isBool()) value = given.toBool();
    if (!given.isTensor()) continue;
    const c10::IntArrayRef sizes = given.toTensor().sizes();
    value = Tensor{.sizes = Dims(sizes.begin(), sizes.end())};
  }
  return c;
}

void AddTensors(const c10::IValue& value, std::vector<at::Tensor>& tensors) {
  if (value.isTuple()) {
    for (const c10::IValue& item : value.toTupleRef().elements())
      AddTensors(item, tensors);
  } else if (value.isList()) {
    for (const c10::IValue& item : value.toListRef()) AddTensors(item, tensors);
  } else if (!value.isNone()) {
    TORCH_CHECK(value.isTensor(), "the reference gives no tensor");
    tensors.push_back(value.toTensor());
  }
}

std::vector<at::Tensor> Call(jit::Function& function,
                             const Signature& signature, jit::Stack stack) {
  const absl::StatusOr<Variables> variables =
      signature.VariablesOf(Outline(signature, stack));
  TORCH_CHECK(variables.ok(), variables.status().message());
  for (const Signature::Variable* size : NamedSizes(signature)) {
    // One that only an absent tensor has is 0, or empty.
    const auto found = variables->find(size->name);
    const bool absent = found == variables->end();
    if (size->kind == Signature::Kind::kSizes) {
      const Dims dims = absent ? Dims() : std::get<Dims>(found->second);
      stack.emplace_back(std::vector<int64_t>(dims.begin(), dims.end()));
    } else {
      stack.emplace_back(absent ? 0 : std::get<int64_t>(found->second));
    }
  }
  // Fusing would hide its steps, and round in other ways.
  const jit::GraphOptimizerEnabledGuard as_written(false);
  try {
    function.run(stack);
  } catch (const std::runtime_error& error) {
    // The cause follows the interpreter's traceback.
    const std::string_view message = error.what();
    const size_t cause = message.rfind("Error: ");
    TORCH_CHECK(false, cause == std::string_view::npos
                           ? message
                           : message.substr(cause + 7));
  }
  std::vector<at::Tensor> results;
  AddTensors(stack.back(), results);
  return results;
}

}  // namespace

absl::StatusOr<TensorFunction> CompileScript(std::string_view code,
                                             const Signature& signature) {
  if (code.size() > kLongestCode)
    return UserError("it is past the limit of ", kLongestCode, " characters");
  const auto unit = std::make_shared<jit::CompilationUnit>();
  try {
    jit::Function* function =
        unit->define(std::nullopt, Source(code, signature),
                     std::make_shared<Torch>(), nullptr)
            .at(0);
    OPSIEVE_RETURN_IF_ERROR(
        CheckTouchesNoFile(*jit::toGraphFunction(*function).graph()->block()));
    return [unit, function, &signature](const jit::Stack& arguments) {
      return Call(*function, signature, arguments);
    };
  } catch (const std::exception& error) {
    return UserError(Complaint(error.what()));
  }
}

}  // namespace opsieve
