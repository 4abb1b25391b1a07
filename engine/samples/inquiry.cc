#include "engine/samples/inquiry.h"

#include <sys/mman.h>

#include <array>

#include "absl/cleanup/cleanup.h"
#include "absl/log/absl_check.h"

namespace opsieve::samples {

// Shared with the workers, and mapped only as far as it is used.
struct Inquiry::Answers {
  size_t count;
  std::array<int, size_t{1} << 22> given;
};

absl::StatusOr<Json> Inquiry::Conduct(absl::FunctionRef<Json(Inquiry&)> body,
                                      absl::Duration patience) {
  void* shared = mmap(nullptr, sizeof(Answers), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ABSL_PCHECK(shared != MAP_FAILED);
  const absl::Cleanup unmap = [shared] { munmap(shared, sizeof(Answers)); };
  Answers& answers = *static_cast<Answers*>(shared);
  OPSIEVE_ASSIGN_OR_RETURN(const BackendInfo* backend,
                           FindBackend(kReferenceBackend));
  while (true) {
    const size_t known = answers.count;
    WorkerProcess worker(*backend, {}, [&](Workbench& workbench) {
      Inquiry inquiry(workbench, answers);
      workbench.channel.Send(body(inquiry));
    });
    std::optional<WorkerProcess::End> end;
    while (!end) {
      Channel::Await({{&worker.channel()}}, absl::Milliseconds(10));
      end = worker.Watch(patience);
      if (std::optional<Json> result = worker.channel().Receive())
        return *std::move(result);
    }
    OPSIEVE_RETURN_IF_ERROR(end->error);
    if (answers.count == known)
      return UserError("a worker ended outside any call");
  }
}

int Inquiry::Ask(absl::FunctionRef<int()> question) {
  if (asked_ == answers_.count) {
    // It stands if the question never returns.
    answers_.given.at(answers_.count++) = kFatal;
    answers_.given[asked_] = question();
  }
  return answers_.given[asked_++];
}

Outcome Inquiry::Run(const Case& call, const RunOptions& options) {
  const Bench& bench = workbench_.bench;
  bench.on_call({call, call, options, Stage::kReference});
  Outcome outcome = bench.reference->Run(call, options);
  bench.on_return();
  if (outcome.damage) workbench_.Leave();
  return outcome;
}

}  // namespace opsieve::samples
