#include "engine/workers/prober.h"

#include <bit>
#include <utility>

#include "core/case_json.h"
#include "core/failure_json.h"

namespace opsieve {

Json ToJson(const Verdict& verdict) {
  Json json = {{"accepted", verdict.accepted},
               {"inconclusive", verdict.inconclusive},
               {"unsupported", verdict.unsupported},
               {"ends_worker", verdict.ends_worker}};
  if (verdict.failure) json["failure"] = ToJson(*verdict.failure);
  return json;
}

Verdict ReadVerdict(const JsonNode& node) {
  Verdict verdict = {std::nullopt, node.Flag("accepted"),
                     node.Flag("inconclusive"), node.Text("unsupported")};
  verdict.ends_worker = node.Flag("ends_worker");
  if (const auto failure = node.Find("failure"))
    verdict.failure = ReadFailure(*failure);
  return verdict;
}

bool IsExcused(const Failure& failure, const Case& c) {
  return failure.symptom == Symptom::kOutOfMemory &&
         c.expect.kind != Expect::kResult;
}

void Prober::Serve(Workbench& child) {
  bool announce = false;
  child.bench.on_call =
      [&, pulse = child.bench.on_call](const PendingCall& pending) {
        if (announce) child.channel.Send({{"run", ToJson(pending.ToRun())}});
        pulse(pending);
      };
  while (const std::optional<Json> request =
             child.channel.Receive(/*wait=*/true)) {
    Verdict verdict = {.unsupported = "the edited case is malformed"};
    if (const absl::StatusOr<Case> c = Read((*request)["case"], ReadCase);
        c.ok()) {
      // The fork left it at the same address.
      const Subject& subject = *std::bit_cast<const Subject*>(
          (*request)["subject"].get<uintptr_t>());
      announce = (*request)["announce"];
      verdict.unsupported =
          (*request)["vet"] ? ReferenceObjection(subject, child.bench, *c) : "";
      if (verdict.unsupported.empty()) {
        verdict = Judge(subject, child.bench, *c, (*request)["thorough"]);
      }
    }
    child.channel.Send({{"verdict", ToJson(verdict)}});
  }
}

Verdict Prober::Run(const Subject& subject, const Case& c, const Probe& probe) {
  if (!worker_ || probe.fresh) {
    ++workers_started_;
    worker_.emplace(*subject_.backend, options_, Serve);
  }
  worker_->channel().Send({{"subject", std::bit_cast<uintptr_t>(&subject)},
                           {"case", ToJson(c)},
                           {"thorough", probe.thorough},
                           {"vet", probe.vet},
                           {"announce", probe.fresh}});
  Json last_run;
  while (true) {
    Channel::Await({{&worker_->channel()}}, absl::Milliseconds(4));
    std::optional<WorkerProcess::End> end = worker_->Watch(probe.patience);
    while (std::optional<Json> message = worker_->channel().Receive()) {
      if (message->contains("run")) {
        last_run = std::move((*message)["run"]);
        continue;
      }
      Verdict verdict = Read((*message)["verdict"], ReadVerdict).value();
      // A stray write may have spoilt more than a guard band. Where workers are
      // dear, as with any device of its own, it is enough that a fresh one
      // confirms what is reported.
      const bool suspect = verdict.failure &&
                           kFatalSymptoms.contains(verdict.failure->symptom) &&
                           subject_.backend->uses_dispatcher &&
                           !subject_.backend->slow_to_start;
      if (end || verdict.ends_worker || suspect) worker_.reset();
      return verdict;
    }
    if (!end) continue;
    Verdict verdict = {.unsupported = std::string(end->error.message())};
    if (end->failure && IsExcused(*end->failure, c)) {
      verdict.unsupported = end->failure->message;
    } else if (end->failure) {
      verdict.failure = std::move(end->failure);
      if (probe.fresh) verdict.failure->detail += worker_->Stack();
      if (auto run = Read(last_run, ReadRun); run.ok())
        verdict.failure->run = *std::move(run);
    }
    worker_.reset();
    return verdict;
  }
}

}  // namespace opsieve
