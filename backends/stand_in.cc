#include "backends/stand_in.h"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <utility>

#include "absl/base/no_destructor.h"

namespace opsieve {
namespace {

// A list, since started back ends point into it.
std::list<StandIn>& StandIns() {
  static absl::NoDestructor<std::list<StandIn>> stand_ins;
  return *stand_ins;
}

class StandInBackend : public Backend {
 public:
  StandInBackend(const StandIn& stand_in, std::unique_ptr<Backend> cpu)
      : stand_in_(stand_in), cpu_(std::move(cpu)) {}

  std::string Description() const override { return stand_in_.description; }

  Outcome Run(const Case& call, const RunOptions& options) override {
    const auto [twin, is_new] = twins_.try_emplace(call.op);
    if (is_new) twin->second = stand_in_.define(call.op);
    if (!twin->second.ok()) {
      return {Outcome::Kind::kUnsupported, "",
              std::string(twin->second.status().message())};
    }
    Case renamed = call;
    renamed.op = *twin->second;
    Outcome outcome = cpu_->Run(renamed, options);
    outcome.kernels.device = true;
    if (outcome.error_type == "NotImplementedError")
      outcome.kind = Outcome::Kind::kUnsupported;
    return outcome;
  }

 private:
  const StandIn& stand_in_;
  const std::unique_ptr<Backend> cpu_;
  std::map<std::string, absl::StatusOr<std::string>> twins_;
};

}  // namespace

void RegisterStandIn(StandIn stand_in) {
  const StandIn& kept = StandIns().emplace_back(std::move(stand_in));
  BackendInfo info = **FindBackend(kReferenceBackend);
  info.name = kept.name;
  info.on_device = true;
  info.slow_to_start = kept.slow_to_start;
  info.lacks =
      Properties::All() - kept.properties - Properties{Property::kCrash};
  info.implements = kept.implements;
  info.fit = [&kept](Case& c, Choices&) {
    return kept.cases.contains(c.expect.kind);
  };
  info.precision = [&kept](std::string_view) { return kept.precision; };
  info.start =
      [&kept, start_cpu = info.start](
          const BackendOptions&) -> absl::StatusOr<std::unique_ptr<Backend>> {
    OPSIEVE_ASSIGN_OR_RETURN(auto cpu, start_cpu({}));
    return std::make_unique<StandInBackend>(kept, std::move(cpu));
  };
  RegisterBackend(std::move(info));
}

bool IsStandIn(const BackendInfo& backend) {
  return std::ranges::contains(StandIns(), backend.name, &StandIn::name);
}

}  // namespace opsieve
