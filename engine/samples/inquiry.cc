#include "engine/samples/inquiry.h"

#include <array>

#include "engine/workers/shared_memory.h"

namespace opsieve::samples {

// Shared with the workers, and mapped only as far as it is used.
struct Inquiry::Answers {
  size_t count;
  std::array<int, size_t{1} << 22> given;
};

absl::StatusOr<Json> Inquiry::Conduct(absl::FunctionRef<Json(Inquiry&)> body,
                                      absl::Duration patience) {
  const SharedArray<Answers> shared(1);
  Answers& answers = shared[0];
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
