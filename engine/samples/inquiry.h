// Puts questions to an operator, and survives what they do to the process.

#ifndef OPSIEVE_ENGINE_SAMPLES_INQUIRY_H_
#define OPSIEVE_ENGINE_SAMPLES_INQUIRY_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "engine/workers/worker_process.h"

namespace opsieve::samples {

// Runs in a worker. When a question ends that, the inquiry starts again in a
// new one, with the answers so far. So it must depend on nothing but those.
class Inquiry {
 public:
  static constexpr int kFatal = -1;

  // What `body` returns in the end. A call may take `patience`.
  static absl::StatusOr<Json> Conduct(absl::FunctionRef<Json(Inquiry&)> body,
                                      absl::Duration patience);

  // `question` must give 0 or more. A crash, a hang or a stray write in it
  // gives `kFatal`.
  int Ask(absl::FunctionRef<int()> question);
  // On the reference back end. Only within a question.
  Outcome Run(const Case& call, const RunOptions& options = {});

 private:
  struct Answers;

  Inquiry(Workbench& workbench, Answers& answers)
      : workbench_(workbench), answers_(answers) {}

  Workbench& workbench_;
  Answers& answers_;
  size_t asked_ = 0;
};

}  // namespace opsieve::samples

#endif  // OPSIEVE_ENGINE_SAMPLES_INQUIRY_H_
