#include "engine/reports/jagged_repro.h"

#include <utility>

#include "absl/base/no_destructor.h"
#include "engine/reports/report.h"
#include "engine/reports/source_code.h"
#include "generators/jagged/operators.h"
#include "generators/operator.h"
#include "properties/jagged/judge.h"

namespace opsieve {
namespace {

std::string& Runner() {
  static absl::NoDestructor<std::string> source;
  return *source;
}

// What SourceWriter's expressions call.
constexpr std::string_view kHelpers = R"py(

inf, nan = float("inf"), float("nan")


def strided(values, sizes, strides, offset):
    positions = torch.tensor([offset])
    for size, stride in zip(sizes, strides):
        positions = (positions[:, None] + torch.arange(size) * stride).flatten()
    storage = values.new_zeros(int(positions.max()) + 1 if len(positions) else offset)
    storage[positions] = values
    return storage.as_strided(sizes, strides, offset)
)py";
constexpr std::string_view kLoad = R"py(

def load(name, dtype):
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return torch.frombuffer(bytearray(file.read()), dtype=dtype)
)py";
constexpr std::string_view kFormulaHelpers = R"py(
call = lambda op, args: tree_leaves(op(**args))
wide = lambda x, as_tensor: torch.as_tensor(x) if as_tensor else x
)py";

class ReproWriter {
 public:
  ReproWriter(const Entry& entry, std::map<std::string, std::string>& files)
      : entry_(entry),
        failure_(entry.diagnosis().failure),
        writer_(Language::kPython, files) {}

  std::string Body(const ReproOptions& options) && {
    Case call = failure_.run->call;
    const Tensors cotangents = call.Get(kCotangents, Tensors());
    std::erase_if(call.args,
                  [](const Argument& arg) { return arg.name == kCotangents; });
    if (failure_.run->options.wide_default)
      Line("torch.set_default_dtype(torch.float64)");
    Line("op = ", writer_.Operator(call.op));
    Arguments("packed", call);
    Forms(call);
    Line("args = nest(packed, forms, \"",
         NestedLayout(entry_.finding().backend), "\")");
    if (failure_.symptom == Symptom::kHang) {
      Line("__import__(\"faulthandler\").dump_traceback_later(",
           absl::ToDoubleSeconds(options.timeout), ", exit=True)");
    }
    if (failure_.run->options.backward) {
      Line("cotangents = ", writer_.Expression(Type::kTensors, cotangents, {}));
      Check("backward(op, args, cotangents)");
    } else {
      Check("forward(op, args)");
    }
    return std::move(text_);
  }

 private:
  template <typename... Pieces>
  void Line(const Pieces&... pieces) {
    absl::StrAppend(&text_, pieces..., "\n");
  }

  void Arguments(std::string_view name, const Case& call) {
    Line(name, " = {}");
    for (const auto& [key, value] : writer_.Arguments(call)) {
      std::string expression = value;
      if (value.starts_with("args[")) expression.replace(0, 4, name);
      Line(name, "[", key, "] = ", expression);
    }
  }

  void Forms(const Case& call) {
    Line("forms = {}");
    const std::vector<std::string> names = call.TensorNames();
    for (size_t i = 0; i < names.size(); ++i) {
      const Tensor* tensor = call.tensors()[i];
      if (!tensor->jagged) continue;
      const auto& [offsets, lengths, ragged_dim, cached] = *tensor->jagged;
      Line("forms[", writer_.String(names[i]),
           "] = dict(offsets=", writer_.Integers(offsets),
           ", lengths=", writer_.Integers(lengths), ", ragged_dim=", ragged_dim,
           ", cached_lengths=", writer_.Literal(cached), ")");
    }
  }

  void Check(std::string_view run) {
    using enum Symptom;
    if (failure_.symptom == kAccepted) {
      Line("try:\n    got = ", run, "\nexcept Exception:\n    pass\nelse:");
      return Line("    raise AssertionError(\"an invalid call returned\")");
    }
    Line(
        "unbound = lambda xs: [p.detach() for x in xs for p in "
        "(x.unbind() if x.is_nested else [x])]");
    if (failure_.symptom == kInputChanged) {
      Line("inputs = tree_leaves(args[", writer_.String(failure_.argument),
           "])");
      Line("before = [x.clone() for x in unbound(inputs)]");
    }
    Line("got = ", run);
    Line("parts = unbound(got)");
    const char* exactly = ", rtol=0, atol=0, equal_nan=True)";
    if (failure_.symptom == kInputChanged) {
      Line("torch.testing.assert_close(unbound(inputs), before", exactly);
    } else if (failure_.symptom == kUnrepeatable ||
               failure_.symptom == kReadsPoison) {
      Line("for _ in range(1000):");
      Line("    torch.testing.assert_close(unbound(", run, "), parts", exactly);
    } else if (failure_.symptom == kAlias || failure_.symptom == kCopy) {
      Line("assert ", failure_.symptom == kAlias ? "not " : "",
           "any(torch._C._is_alias_of(parts[", failure_.output,
           "], x) for x in tree_leaves(packed[",
           writer_.String(failure_.argument), "]))");
    } else if (failure_.baseline) {
      CheckAgainstDense();
    } else if (!failure_.mismatches.empty()) {
      Line("# The sum of the dense operator's gradients on the components.");
      Line("expected = ", writer_.Literal(failure_.mismatches[0].expected));
      CheckValue();
    } else if (failure_.symptom == kShape) {
      CheckCounts();
    }
  }

  void CheckCounts() {
    const std::string result = absl::StrCat("got[", failure_.output, "]");
    if (failure_.run->options.backward) {
      Line(
          "assert [x.shape for x in parts] == [x.shape for x in "
          "unbound(leaves(args))]");
    } else if (const auto* count = std::get_if<int64_t>(&failure_.expected)) {
      Line("assert len(got) == ", *count, ", len(got)");
    } else if (const auto* entries = std::get_if<Dims>(&failure_.expected)) {
      Line("assert ", result, ".dim() and ", result,
           ".size(0) == ", entries->front(), ", ", result);
    } else {
      Line("assert not ", result, ".is_nested");
    }
  }

  void CheckAgainstDense() {
    const Run& dense = *failure_.baseline;
    const std::optional<int64_t> entry = jagged::EntryOf(failure_);
    Line(entry ? absl::StrCat("\n# The dense operator on entry ", *entry,
                              " of the batch.")
               : "\n# The dense operator.");
    if (dense.options.wide_default)
      Line("torch.set_default_dtype(torch.float64)");
    Arguments("reference_args", dense.call);
    Line("want = tree_leaves(", writer_.Operator(dense.call.op),
         "(**reference_args))");
    // Where whole components are handed out, each has a call of its own.
    Line("dense = want[min(", failure_.output, ", len(want) - 1)]");
    const bool keeps_batch = entry && dense.call.op != "aten::masked_select";
    const std::string cut =
        absl::StrCat(entry ? absl::StrCat(".unbind()[", *entry, "]") : "",
                     keeps_batch ? "[None]" : "");
    if (failure_.symptom == Symptom::kInvariant) {
      text_ += kFormulaHelpers;
      Line("got = [x", cut, " for x in got]");
      return CheckInvariant(dense.call);
    }
    if (failure_.symptom == Symptom::kValues) {
      Dims index = failure_.mismatches[0].index;
      if (entry) index[0] = 0;
      Line("expected = dense", entry && !keeps_batch ? "[None]" : "", "[tuple(",
           writer_.Integers(index), ")].item()");
      return CheckValue();
    }
    const char* what = failure_.symptom == Symptom::kDType ? "dtype" : "shape";
    Line("result = got[", failure_.output, "]", cut);
    Line("assert result.", what, " == dense.", what, ", (result.", what,
         ", dense.", what, ")");
  }

  void CheckInvariant(const Case& dense) {
    for (const auto& [description, holds] :
         FindOperator(dense.op)->semantics.invariants(dense)) {
      if (description != failure_.argument) continue;
      Line("assert ", writer_.Expression(holds, {.type = Type::kTensor}),
           ".all(), ", writer_.String(description));
    }
  }

  void CheckValue() {
    const Mismatch& first = failure_.mismatches[0];
    Line("value = got[", failure_.output, "]");
    Line("for i in ", writer_.Integers(first.index),
         ":\n    value = value.unbind()[i]");
    Line("value = value.item()");
    Line(
        "same = value == expected or (value != value and expected != "
        "expected)");
    Line("assert same or abs(value - expected) <= ",
         writer_.Literal(first.allowed),
         R"(, f"expected {expected}, got {value}")");
  }

  const Entry& entry_;
  const Failure& failure_;
  SourceWriter writer_;
  std::string text_;
};

}  // namespace

void SetJaggedRunner(std::string source) { Runner() = std::move(source); }

std::map<std::string, std::string> JaggedRepros(const Entry& entry,
                                                const ReproOptions& options) {
  std::map<std::string, std::string> files;
  const std::string body = ReproWriter(entry, files).Body(options);
  const bool has_data = !files.empty();
  files["repro.py"] = absl::StrCat(
      "# ", CommentText(Headline(entry)),
      "\n# Needs only PyTorch, and fails while the bug is there. The call is "
      "at the end.\n\n",
      Runner(), has_data ? "\n\nimport os\n" : "", kHelpers,
      has_data ? kLoad : "", "\n\n", body);
  return files;
}

}  // namespace opsieve
