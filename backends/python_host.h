// The Python interpreter that opsieve runs in, if it does. The engine links no
// Python: the extension module in python/core/ implements this.

#ifndef OPSIEVE_BACKENDS_PYTHON_HOST_H_
#define OPSIEVE_BACKENDS_PYTHON_HOST_H_

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/status.h"

namespace opsieve {

class PythonHost {
 public:
  struct Error {
    std::string type;
    std::string message;
  };

  // How repro.py makes a call. Both are empty if Python has no part in it.
  struct Code {
    std::vector<std::string> setup;  // Each is needed only once.
    std::string callable;            // In place of the operator.
  };

  virtual ~PythonHost() = default;

  // fork(), with the interpreter in working order on both sides.
  virtual pid_t Fork() = 0;
  // In a new worker. `on_setup` is as in `BackendOptions`, and hears of imports
  // and compilations.
  virtual void WatchForSetup(std::function<void(bool)> on_setup) = 0;
  // The exception that is being handled, as Python sees it.
  virtual Error CurrentError() = 0;
  // Returns the operators that the module defines.
  virtual absl::StatusOr<std::vector<std::string>> Import(
      const std::string& module) = 0;
  // Imports the module, and calls its function with the argument.
  virtual absl::Status Call(const std::string& module,
                            const std::string& function,
                            const std::string& argument) = 0;
  // Null if no other program could call the function, as with a closure.
  virtual std::optional<Code> CodeFor(std::string_view backend,
                                      std::string_view op) = 0;
};

// Each is a module of python/opsieve/backends/.
inline constexpr std::string_view kPythonBackends[] = {
    "decomp", "fake", "inductor", "jagged",
    "meta",   "onnx", "refs",     "strided-nested"};

// Marks a module among the libraries to load.
inline constexpr std::string_view kModulePrefix = "python:";

// Null in a native program.
PythonHost* ThePythonHost();
void SetPythonHost(PythonHost* host);

// Lets `ImportModule` replace this program by `python -m opsieve`, with the
// same arguments.
void AllowHandover(char** argv);

// Returns the operators that the module defines. Call it before printing or
// writing anything, since the command may start again in Python.
absl::StatusOr<std::vector<std::string>> ImportModule(std::string_view module);

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_PYTHON_HOST_H_
