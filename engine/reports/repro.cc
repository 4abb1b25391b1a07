#include "engine/reports/repro.h"

#include <algorithm>

#include "backends/python_host.h"
#include "backends/saved_tensors.h"
#include "backends/stand_in.h"
#include "core/jagged.h"
#include "engine/reports/jagged_repro.h"
#include "engine/reports/report.h"
#include "engine/reports/source_code.h"
#include "engine/reports/templates.h"
#include "engine/selection/isa.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

constexpr std::string_view kPythonTemplate =
#include "engine/templates/repro.py.inc"
    ;
constexpr std::string_view kCppTemplate =
#include "engine/templates/repro.cc.inc"
    ;

constexpr Symptoms kComparesRuns = {Symptom::kUnwritten, Symptom::kReadsPoison,
                                    Symptom::kUnrepeatable,
                                    Symptom::kIgnoresSeed};

bool RelaysSaved(const Run& run) {
  return run.options.backward && (run.call.out.variant & kRelaysSaved) != 0;
}

bool IsOnDevice(const Entry& entry) {
  const BackendInfo& backend = *entry.unit->subject.backend;
  return backend.on_device && !IsStandIn(backend) &&
         entry.diagnosis().failure.stage != Stage::kReference;
}

// Python's part in the failing call and in its baseline.
struct PythonParts {
  std::vector<std::string> setup;
  std::vector<std::string> callables;
};

// Null if a repro cannot make one of the calls.
std::optional<PythonParts> PythonPartsOf(const Entry& entry) {
  const Failure& failure = entry.diagnosis().failure;
  PythonParts parts;
  for (const std::optional<Run>* run : {&failure.run, &failure.baseline}) {
    if (!*run || ThePythonHost() == nullptr) continue;
    const Case& call = (*run)->call;
    const std::optional<PythonHost::Code> code = ThePythonHost()->CodeFor(
        call.backend.empty() ? entry.unit->subject.backend->name : call.backend,
        call.op);
    if (!code) return std::nullopt;
    for (const std::string& piece : code->setup) {
      if (!std::ranges::contains(parts.setup, piece))
        parts.setup.push_back(piece);
    }
    parts.callables.push_back(code->callable);
  }
  return parts;
}

void AddPythonParts(const PythonParts& parts, nlohmann::json& data) {
  data["python_setup"] = parts.setup;
  for (size_t i = 0; i < std::min(parts.callables.size(), data["runs"].size());
       ++i) {
    if (!parts.callables[i].empty()) data["runs"][i]["op"] = parts.callables[i];
  }
}

// "cuda:1".
std::string DeviceName(const Entry& entry, std::string_view choice) {
  const std::string_view index = choice.substr(choice.find(':') + 1);
  return absl::StrCat(entry.unit->subject.backend->name, ":",
                      index.empty() ? "0" : index);
}

nlohmann::json RunData(const Run& run, std::string_view name, bool on_device,
                       SourceWriter& writer) {
  writer.set_on_device(on_device);
  return {{"name", name},
          {"op", writer.Operator(run.call.op)},
          {"args", writer.Arguments(run.call)},
          {"seed", run.call.seed},
          {"threads", run.options.threads},
          {"wide", run.options.wide_default}};
}

void AddExpectation(const Entry& entry, SourceWriter& writer,
                    nlohmann::json& data) {
  const Diagnosis& diagnosis = entry.diagnosis();
  const Failure& failure = diagnosis.failure;
  writer.set_on_device(IsOnDevice(entry));
  data["error_type"] = writer.String(diagnosis.c.expect.error_type);
  data["pattern"] = writer.String(diagnosis.c.expect.pattern);
  data["argument"] = writer.String(failure.argument);
  data["has_argument"] = !failure.argument.empty();
  data["output"] = failure.output;
  data["counts_results"] = std::holds_alternative<int64_t>(failure.expected);
  data["has_cotangents"] = std::holds_alternative<Tensors>(failure.expected);
  data["expected"] = writer.Expression(
      std::holds_alternative<Tensors>(failure.expected) ? Type::kOptionalTensors
                                                        : Type::kInts,
      failure.expected, {});
  if (!failure.mismatches.empty()) {
    const Mismatch& first = failure.mismatches[0];
    data["index"] = writer.Integers(first.index);
    data["allowed"] = writer.Literal(first.allowed);
    data["value"] = writer.Literal(first.expected);
    data["imaginary"] = std::holds_alternative<Complex>(first.expected);
  }
  if (failure.symptom != Symptom::kInvariant) return;
  writer.set_on_device(false);
  for (const Invariant& invariant :
       entry.unit->subject.semantics->invariants(diagnosis.c)) {
    if (invariant.description == failure.argument)
      data["invariant"] =
          writer.Expression(invariant.holds, {.type = Type::kTensor});
  }
}

nlohmann::json TemplateData(const Entry& entry, const ReproOptions& options,
                            SourceWriter& writer) {
  const Diagnosis& diagnosis = entry.diagnosis();
  const Failure& failure = diagnosis.failure;
  const bool is_libtorch = failure.run->call.op.starts_with("aten::");
  const bool on_device = IsOnDevice(entry);
  nlohmann::json data = {
      {"title", CommentText(Headline(entry))},
      {"symptom", Name(failure.symptom)},
      {"libraries", nlohmann::json::array()},
      {"on_device", on_device},
      {"on_cuda", on_device && entry.unit->subject.backend->name == "cuda"},
      {"device", writer.String(DeviceName(entry, options.device))},
      // Its float64 reference is a formula, and no call.
      {"by_definition", failure.baseline &&
                            failure.baseline->options.wide_default &&
                            entry.unit->subject.semantics->definition},
      {"runs", {RunData(*failure.run, "failing", on_device, writer)}},
      {"backward", failure.run->options.backward},
      {"relays_saved", RelaysSaved(*failure.run)},
      {"margin", failure.run->options.guard_pages ||
                         failure.symptom == Symptom::kStrayRead
                     ? 0
                     : 4096},
      {"has_buffers", std::ranges::any_of(failure.run->call.tensors(),
                                          [](const Tensor* t) {
                                            return t->fill.regime ==
                                                   Regime::kUnwritten;
                                          })},
      {"compares", kComparesRuns.contains(failure.symptom)},
      {"finite_poison",
       failure.run->options.poison.input == kFinitePoison.input},
      {"seconds",
       absl::ToInt64Seconds(absl::Ceil(options.timeout, absl::Seconds(1)))},
      {"tries", diagnosis.flaky() || failure.symptom == Symptom::kUnrepeatable
                    ? 1000
                    : 1},
      // A wrong address gives a wrong result only if what lies there is known.
      {"guarded", !is_libtorch || failure.property == Property::kMemory}};
  data["environment"] = IsaEnvironment(diagnosis.isa);
  for (const std::string& library : options.libraries) {
    if (!is_libtorch || on_device)
      data["libraries"].push_back(writer.String(library));
  }
  if (failure.baseline && data["by_definition"] == false) {
    data["runs"].push_back(RunData(
        *failure.baseline, "baseline",
        on_device && failure.baseline->call.backend != kReferenceBackend,
        writer));
  }
  AddExpectation(entry, writer, data);
  return data;
}

// A diagnosis has been through JSON, which spoils a name that is not UTF-8.
Entry WithTrueName(Entry entry) {
  const std::string& op = entry.unit->subject.op;
  Failure& failure = entry.shown[0].diagnosis->failure;
  for (std::optional<Run>* run : {&failure.run, &failure.baseline}) {
    if (*run && Compact((*run)->call.op) == Compact(op)) (*run)->call.op = op;
  }
  return entry;
}

void SetIsaFirst(const std::string& isa, std::string& python) {
  if (isa.empty()) return;
  std::string lines = "import os\n\n";
  for (const auto& [name, value] : IsaEnvironment(isa))
    absl::StrAppend(&lines, "os.environ[\"", name, "\"] = \"", value, "\"\n");
  python.insert(python.find("\nimport ") + 1, lines);
}

}  // namespace

std::map<std::string, std::string> Repros(const Entry& found,
                                          const ReproOptions& options) {
  const Entry entry = WithTrueName(found);
  const Failure& failure = entry.diagnosis().failure;
  std::map<std::string, std::string> files;
  if (failure.run && FirstJagged(failure.run->call) != nullptr) {
    files = JaggedRepros(entry, options);
    if (files.contains("repro.py"))
      SetIsaFirst(entry.diagnosis().isa, files["repro.py"]);
    return files;
  }
  if (!failure.run || (failure.stage != Stage::kReference &&
                       !entry.unit->subject.backend->uses_dispatcher))
    return files;
  // A plug-in's property, or a kernel that lives inside a test program.
  const std::optional<PythonParts> python = PythonPartsOf(entry);
  if (failure.symptom == Symptom::kViolated || !python ||
      (!failure.run->call.op.starts_with("aten::") &&
       options.libraries.empty() && python->setup.empty()))
    return files;
  const auto render = [&](Language language, std::string_view text) {
    SourceWriter writer(language, files);
    nlohmann::json data = TemplateData(entry, options, writer);
    AddPythonParts(*python, data);
    data["has_files"] = std::ranges::any_of(
        files, [](const auto& file) { return file.first.ends_with(".bin"); });
    return Render(text, data);
  };
  files["repro.py"] = render(Language::kPython, kPythonTemplate);
  // C++ has no public way to hook saved tensors.
  if (python->setup.empty() && !RelaysSaved(*failure.run))
    files["repro.cc"] = render(Language::kCpp, kCppTemplate);
  return files;
}

bool IsPartOfRepro(const Path& file) {
  return RE2::FullMatch(file.filename().string(),
                        R"(repro\.(py|cc)|values-\w+\.bin)");
}

}  // namespace opsieve
