#include "engine/manifest/load.h"

#include <map>
#include <memory>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "backends/sampled_validation.h"
#include "engine/manifest/call.h"
#include "engine/manifest/manifest.h"
#include "subjects/registry.h"

namespace opsieve {
namespace {

// By their subjects' names.
std::map<std::string, Manifest, std::less<>>& Manifests() {
  static absl::NoDestructor<std::map<std::string, Manifest, std::less<>>> all;
  return *all;
}

class ShaderBackend : public Backend {
 public:
  explicit ShaderBackend(std::unique_ptr<ShaderRunner> runner)
      : runner_(std::move(runner)) {}

  std::string Description() const override { return runner_->name(); }

  Outcome Run(const Case& call, const RunOptions& options) override {
    return CallShader(Manifests().at(call.op), call, options.poison, *runner_);
  }

 private:
  std::unique_ptr<ShaderRunner> runner_;
};

absl::StatusOr<std::unique_ptr<Backend>> Start(const BackendOptions& options) {
  OPSIEVE_ASSIGN_OR_RETURN(auto runner, ShaderRunner::Create(options));
  for (const auto& [name, manifest] : Manifests()) {
    for (const Variant& variant : manifest.variants)
      OPSIEVE_RETURN_IF_ERROR(runner->Check(variant.program));
  }
  return std::make_unique<ShaderBackend>(std::move(runner));
}

BackendInfo ShaderBackendInfo() {
  return {.name = std::string(kShaderBackend),
          .implements =
              [](std::string_view op) { return Manifests().contains(op); },
          .precision =
              [](std::string_view op) {
                return Manifests().find(op)->second.precision;
              },
          .start = WithSampledValidation(Start)};
}

absl::Status Register(const Json& json, const Path& path) {
  OPSIEVE_ASSIGN_OR_RETURN(Manifest manifest, Manifest::Read(json, path));
  const UserSubject& subject = RegisterSubject(manifest.spec);
  OPSIEVE_RETURN_IF_ERROR(subject.status);
  if (Manifests().empty()) RegisterBackend(ShaderBackendInfo());
  Manifests().emplace(subject.spec.name, std::move(manifest));
  return absl::OkStatus();
}

}  // namespace

bool IsManifest(const std::string& path) {
  return absl::EndsWithIgnoreCase(path, ".json");
}

absl::Status LoadManifest(const std::string& path) {
  OPSIEVE_ASSIGN_OR_RETURN(const Json json, ReadJsonFile(path));
  const absl::Status status = Register(json, path);
  return status.ok() ? status : UserError(path, ": ", status.message());
}

}  // namespace opsieve
