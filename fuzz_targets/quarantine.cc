#include "fuzz_targets/quarantine.h"

#include <unistd.h>

#include <utility>

#include "absl/log/absl_check.h"
#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "core/failure_json.h"
#include "engine/selection/target_inputs.h"

namespace opsieve {
namespace {

// Beyond the timeout, which one call may take.
constexpr absl::Duration kTimeToJudge = absl::Seconds(2);
constexpr absl::Duration kTimeToDiagnose = absl::Seconds(10);
constexpr absl::Duration kPatienceInTriage = absl::Milliseconds(100);

// Ends this process, and with it its workers.
void DieAfter(absl::Duration time) { alarm(absl::ToInt64Seconds(time)); }

}  // namespace

Quarantine::Quarantine(std::span<const Unit> units, Ledger& ledger,
                       const CampaignOptions& options)
    : units_(units),
      ledger_(ledger),
      options_(options),
      process_([this](Channel& channel) { Supervise(channel); }) {}

Verdict Quarantine::Judge(size_t unit, std::string_view input,
                          absl::Duration patience, bool thorough) {
  const Json answer = Ask(unit, input,
                          {{"patience", absl::ToInt64Milliseconds(patience)},
                           {"thorough", thorough}});
  if (answer.is_null()) return {.unsupported = "it takes too long"};
  return Read(answer, ReadVerdict).value();
}

std::optional<Diagnosis> Quarantine::Diagnose(size_t unit,
                                              std::string_view input,
                                              const Failure& failure) {
  const Json answer = Ask(unit, input, {{"failure", ToJson(failure)}});
  if (!answer.is_null()) return Read(answer, ReadDiagnosis).value();
  if (failure.symptom == Symptom::kHang ||
      failure.symptom == Symptom::kOutOfMemory)
    return std::nullopt;
  return Diagnosis{DrawFromAnyBytes(units_[unit], input).value().c, failure};
}

Json Quarantine::Ask(size_t unit, std::string_view input, Json request) {
  // AFL++ forks the target, and may have killed one that was still asking.
  const pid_t asker = getpid();
  request.update({{"asker", asker},
                  {"unit", unit},
                  {"input", absl::BytesToHexString(input)}});
  process_.channel().Send(request);
  Json answer;
  while (true) {
    std::optional<Json> message = process_.channel().Receive(/*wait=*/true);
    ABSL_CHECK(message) << "the fuzz target's helper process has ended";
    if (message->value("asker", asker) != asker) continue;
    if (message->contains("answer")) answer = std::move((*message)["answer"]);
    if (message->value("last", false)) return answer;
  }
}

void Quarantine::Supervise(Channel& channel) {
  while (true) {
    Process server([&](Channel&) { Serve(channel); });
    // It sends nothing, so this returns once it and its workers have ended.
    server.channel().Receive(/*wait=*/true);
    channel.Send({{"last", true}});
  }
}

void Quarantine::Serve(Channel& channel) {
  Prober prober(units_[0].subject, options_.backend);
  while (std::optional<Json> request = channel.Receive(/*wait=*/true)) {
    const auto send = [&](const Json& answer, bool last) {
      Json message = {{"asker", (*request)["asker"]}, {"last", last}};
      if (!answer.is_null()) message["answer"] = answer;
      if (last) DieAfter(absl::ZeroDuration());
      channel.Send(message);
    };
    const Unit& unit = units_[(*request)["unit"].get<size_t>()];
    std::string input;
    ABSL_CHECK(
        absl::HexStringToBytes((*request)["input"].get<std::string>(), &input));
    const Sample sample = DrawFromAnyBytes(unit, input).value();
    if (!request->contains("failure")) {
      DieAfter(options_.timeout + kTimeToJudge);
      const Probe probe = {
          .patience = absl::Milliseconds((*request)["patience"].get<int>()),
          .thorough = (*request)["thorough"].get<bool>()};
      send(ToJson(prober.Run(unit.subject, sample.c, probe)), true);
      continue;
    }
    DieAfter(options_.timeout + kTimeToDiagnose);
    const Relevant known = ledger_.RelevantTo(unit.subject);
    Triage(unit, sample, Read((*request)["failure"], ReadFailure).value(),
           {options_.backend, options_.timeout,
            std::min(kPatienceInTriage, options_.timeout), /*shrink=*/true,
            [&](const Failure& failure, const Case& c) {
              return known.Match(failure, c).has_value();
            }},
           [&](const Diagnosis& better) { send(ToJson(better), false); });
    send(nullptr, true);
  }
  // The target has ended, and this process is about to be killed.
  pause();
}

}  // namespace opsieve
