// opsieve._core. Its functions are described in opsieve/_core.pyi.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstdio>
#include <iostream>
#include <utility>

#include "backends/stand_in.h"
#include "cli/command_line.h"
#include "core/case_json.h"
#include "core/recording.h"
#include "engine/commands/commands.h"
#include "engine/folder/out_folder.h"
#include "engine/samples/learn.h"
#include "engine/selection/catalog.h"
#include "engine/selection/jagged_backends.h"
#include "generators/samples/as_signature.h"
#include "python/core/interpreter.h"
#include "python/core/tensors.h"
#include "subjects/parameters.h"
#include "subjects/registry.h"

namespace opsieve::python {
namespace {

namespace py = pybind11;
using Words = std::vector<std::string>;

void Require(const absl::Status& status) {
  if (!status.ok()) throw py::value_error(std::string(status.message()));
}

template <typename T>
T Require(absl::StatusOr<T> result) {
  Require(result.status());
  return *std::move(result);
}

// The engine's registries outlive the interpreter, so they must never release
// what they hold.
py::handle Kept(py::object object) { return object.release(); }

template <typename T>
T Field(const py::handle& object, const char* name) {
  return object.attr(name).cast<T>();
}

int RunMain(Words words) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  const int status = Main(static_cast<int>(argv.size()), argv.data());
  std::cout.flush();
  return status;
}

int RunCheck(const py::object& options) {
  Request request = {
      .selection = {.ops = Field<Words>(options, "ops"),
                    .properties = Field<Words>(options, "properties")},
      .paths = Field<Words>(options, "stored"),
      .out = Field<std::string>(options, "out"),
      .known = Field<Words>(options, "known"),
      .cases = Field<int64_t>(options, "cases"),
      .seed = Field<uint64_t>(options, "seed"),
      .replay = Field<Words>(options, "replay")};
  request.campaign.timeout = absl::Seconds(Field<double>(options, "timeout"));
  absl::StatusOr<int> findings;
  {
    const py::gil_scoped_release released;
    findings = request.paths.empty() ? Check(request) : Replay(request);
    std::cout.flush();
  }
  return Require(std::move(findings));
}

void AddBackend(const py::object& backend, py::object define) {
  StandIn stand_in = {
      .name = Field<std::string>(backend, "name"),
      .description = Field<std::string>(backend, "description"),
      .implements =
          [call = Kept(backend.attr("implements"))](std::string_view op) {
            const py::gil_scoped_acquire gil;
            return call(op).cast<bool>();
          },
      .define =
          [call = Kept(std::move(define))](std::string_view op) {
            return Guarded<std::string>([&] { return call(op); });
          },
      .precision = {.relative = Field<double>(backend, "relative_error"),
                    .absolute = Field<double>(backend, "absolute_error"),
                    .narrow_intermediates =
                        Field<bool>(backend, "narrow_intermediates")},
      .slow_to_start = Field<bool>(backend, "slow")};
  for (const std::string& name : Field<Words>(backend, "properties"))
    stand_in.properties.insert(Require(FromName<Property>(name)));
  for (const std::string& name : Field<Words>(backend, "cases"))
    stand_in.cases.insert(Require(FromName<Expect>(name)));
  RegisterStandIn(std::move(stand_in));
}

py::object ArgumentAt(Frame& frame, size_t i, Frame::Kind kind) {
  if (!frame.KindAt(i)) return py::none();
  if (kind == Frame::Kind::kInt) return py::int_(frame.IntAt(i));
  if (kind == Frame::Kind::kFloat) return py::float_(frame.FloatAt(i));
  if (kind == Frame::Kind::kBool) return py::bool_(frame.IntAt(i) != 0);
  return py::reinterpret_steal<py::object>(Wrap(frame.TensorAt(i)));
}

// `call` takes all of the signature's arguments, and returns a list of tensors.
Function ReferenceFor(const Signature& signature, py::handle call) {
  constexpr Frame::Kind kKinds[] = {Frame::Kind::kTensor, Frame::Kind::kInt,
                                    Frame::Kind::kFloat, Frame::Kind::kBool};
  Function function;
  function.returns = true;
  for (const Signature::Argument& argument : signature.arguments) {
    function.parameters.push_back(
        {kKinds[static_cast<int>(argument.kind)], argument.optional});
  }
  function.call = [call, parameters = function.parameters](Frame& frame) {
    const py::gil_scoped_acquire gil;
    py::tuple arguments(parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i)
      arguments[i] = ArgumentAt(frame, i, parameters[i].kind);
    const py::object results = call(*arguments);
    for (const py::handle result : results) frame.Return(Unwrap(result.ptr()));
  };
  return function;
}

Signature Parsed(const std::string& text) {
  absl::StatusOr<Signature> signature = Signature::Parse(text);
  if (!signature.ok())
    Require(UserError("signature, ", signature.status().message()));
  return *std::move(signature);
}

void AddSubject(const py::object& given) {
  SubjectSpec spec = {
      .name = Field<std::string>(given, "name"),
      .signature = Field<std::string>(given, "signature"),
      .like = Field<std::string>(given, "like"),
      .domain = Field<std::string>(given, "domain"),
      .backend = Field<std::string>(given, "backend"),
      .exact = Field<bool>(given, "exact"),
      .relative_error = Field<double>(given, "relative_error"),
      .absolute_error = Field<double>(given, "absolute_error"),
      .flushes_subnormals = Field<bool>(given, "flushes_subnormals")};
  if (!spec.signature.empty()) {
    spec.reference =
        ReferenceFor(Parsed(spec.signature), Kept(given.attr("reference")));
  }
  Require(CheckUsable(RegisterSubject(std::move(spec))));
}

std::vector<std::pair<std::string, bool>> ArgumentsOf(const std::string& text) {
  std::vector<std::pair<std::string, bool>> arguments;
  const Signature signature = Parsed(text);
  arguments.reserve(signature.arguments.size());
  for (const Signature::Argument& argument : signature.arguments)
    arguments.emplace_back(argument.name,
                           argument.role == Signature::Role::kOut);
  return arguments;
}

// `file` is a case of an operator that runs a reference.
std::string SignatureLike(const std::string& file, bool own_dtype) {
  const py::gil_scoped_release released;
  Case c = Require(ParseCase(Require(ReadFile(file))));
  Require(OpenSideFiles(Path(file).parent_path(), c));
  const absl::Duration patience = CampaignOptions().timeout;
  return AsSignature(
      Require(samples::LearnSizes(*FindSchema(c.op), c, patience)), own_dtype);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  SetPythonHost(Interpreter());
  module.attr("CASE_FILE") = kCaseFile;
  module.def("main", RunMain, py::call_guard<py::gil_scoped_release>());
  module.def("check", RunCheck);
  module.def("add_backend", AddBackend);
  module.def("register_jagged_backends", RegisterJaggedBackends);
  module.def("add_subject", AddSubject);
  module.def("signature_like", SignatureLike);
  module.def("arguments_of", ArgumentsOf);
  module.def("schema_of",
             [](const std::string& text) { return SchemaOf(Parsed(text)); });
  module.def("twin_of", [](const std::string& op) {
    return Require(ReferenceOf(op, "")).op;
  });
}

}  // namespace opsieve::python
