// Which libraries of a run get breakpoints, and in whose workers.

#ifndef OPSIEVE_ENGINE_COVERAGE_RUN_BREAKPOINTS_H_
#define OPSIEVE_ENGINE_COVERAGE_RUN_BREAKPOINTS_H_

#include <memory>
#include <string>
#include <vector>

#include "engine/coverage/trapped_library.h"
#include "engine/selection/selection.h"

namespace opsieve {

class RunBreakpoints {
 public:
  // None.
  RunBreakpoints() = default;
  // In the code that is under test: LibTorch's for its own CPU kernels, and
  // that of the loaded libraries for the operators and back ends they bring.
  RunBreakpoints(const std::vector<Unit>& units, const Selection& selection);

  std::vector<TrappedLibrary*> For(const Subject& subject) const;
  // Later workers of the subject get none.
  void GiveUp(const Subject& subject);

  const std::vector<std::unique_ptr<TrappedLibrary>>& all() const {
    return all_;
  }
  // A line for each library or operator that goes without, with the reason.
  const std::string& remarks() const { return remarks_; }

 private:
  TrappedLibrary* Add(const std::string& path, const char* part);
  bool IsUsers(const Subject& subject) const;

  std::vector<std::unique_ptr<TrappedLibrary>> all_;
  TrappedLibrary* libtorch_ = nullptr;
  std::vector<std::string> loaded_backends_;
  std::vector<const Subject*> given_up_;
  std::string remarks_;
};

}  // namespace opsieve

#endif  // OPSIEVE_ENGINE_COVERAGE_RUN_BREAKPOINTS_H_
