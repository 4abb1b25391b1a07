#include "python/core/interpreter.h"

#include <pybind11/functional.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include <utility>

#include "absl/base/no_destructor.h"
#include "python/core/tensors.h"

namespace opsieve::python {
namespace {

namespace py = pybind11;
using Words = std::vector<std::string>;

py::object Hook(const char* name) {
  return py::module_::import("opsieve._host").attr(name);
}

// The engine runs without the GIL, since autograd demands it.
class Host : public PythonHost {
 public:
  pid_t Fork() override {
    const py::gil_scoped_acquire gil;
    PyOS_BeforeFork();
    const pid_t pid = fork();
    pid == 0 ? PyOS_AfterFork_Child() : PyOS_AfterFork_Parent();
    return pid;
  }

  void WatchForSetup(std::function<void(bool)> on_setup) override {
    const py::gil_scoped_acquire gil;
    Hook("watch_for_setup")(std::move(on_setup));
  }

  Error CurrentError() override {
    const py::gil_scoped_acquire gil;
    RaiseCurrentException();
    const py::error_already_set error;
    auto [type, message] = Hook("describe")(error.value())
                               .cast<std::pair<std::string, std::string>>();
    return {std::move(type), std::move(message)};
  }

  absl::StatusOr<Words> Import(const std::string& module) override {
    return Guarded<Words>([&] { return Hook("load")(module); });
  }

  absl::Status Call(const std::string& module, const std::string& function,
                    const std::string& argument) override {
    return Guarded<bool>([&] {
             py::module_::import(module.c_str())
                 .attr(function.c_str())(argument);
             return py::bool_(true);
           })
        .status();
  }

  std::optional<Code> CodeFor(std::string_view backend,
                              std::string_view op) override {
    const py::gil_scoped_acquire gil;
    const py::object code = Hook("code_for")(backend, op);
    if (code.is_none()) return std::nullopt;
    auto [setup, callable] = code.cast<std::pair<Words, std::string>>();
    return Code{std::move(setup), std::move(callable)};
  }
};

}  // namespace

PythonHost* Interpreter() {
  static absl::NoDestructor<Host> host;
  return host.get();
}

}  // namespace opsieve::python
