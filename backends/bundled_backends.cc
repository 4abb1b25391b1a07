#include "backends/bundled_backends.h"

#include <utility>

#include "backends/bundled_operators.h"
#include "backends/failed_outcome.h"
#include "backends/sampled_validation.h"
#include "backends/shader_coverage.h"
#include "kernels/cuda/devices.h"
#include "kernels/vulkan/device.h"

namespace opsieve {
namespace {

// An absurd size should fail at once, and not after seconds of work.
constexpr int64_t kExtremeCaseElements = int64_t{1} << 16;

using CreateDevice =
    absl::StatusOr<std::unique_ptr<kernels::Device>> (*)(const BackendOptions&);

int64_t MostResultElements(const Case& call, const RunOptions& options) {
  if (IsSurelyValid(call, options)) return kMaxNumel;
  int64_t elements = kExtremeCaseElements;
  for (const Tensor* tensor : call.tensors()) elements += 16 * tensor->numel();
  return elements;
}

class BundledBackend : public Backend {
 public:
  BundledBackend(std::unique_ptr<kernels::Device> device, bool placed)
      : device_(std::move(device)), placed_(placed) {}

  std::string Description() const override { return device_->name(); }

  Outcome Run(const Case& call, const RunOptions& options) override {
    device_->poison = {options.poison.input, options.poison.output};
    device_->result_placement = ToKernels(call.out.placement);
    device_->max_result_elements = MostResultElements(call, options);
    absl::StatusOr<Outcome> outcome = TryRun(call);
    return outcome.ok() ? *std::move(outcome) : FailedOutcome(outcome.status());
  }

 private:
  absl::StatusOr<Outcome> TryRun(const Case& call) {
    const BundledOperator& op = *FindBundledOperator(call.op);
    BundledArguments arguments(*device_, call);
    const absl::Status uploaded = arguments.Upload(placed_, op.feature_dim);
    const kernels::Results results =
        uploaded.ok() ? op.run(arguments) : uploaded;
    // Even after a refusal, to end the batch.
    OPSIEVE_ASSIGN_OR_RETURN(
        std::vector<kernels::Bytes> bytes,
        device_->Finish(results.value_or(std::vector<kernels::Tensor>())));
    OPSIEVE_RETURN_IF_ERROR(results.status());
    Outcome outcome;
    for (const kernels::Tensor& result : *results) {
      const Dims sizes(result.sizes.begin(), result.sizes.end());
      outcome.results.push_back(
          {.dtype = ToDType(result.type),
           .sizes = sizes,
           .strides = ContiguousStrides(sizes),
           .data = bytes[outcome.results.size()].data(),
           .alias = std::string(arguments.AliasOf(result))});
    }
    outcome.memory = std::make_shared<decltype(bytes)>(std::move(bytes));
    return outcome;
  }

  std::unique_ptr<kernels::Device> device_;
  bool placed_;
};

BackendInfo Bundled(std::string name, bool placed, CreateDevice create) {
  return {.name = std::move(name),
          .has_views = true,
          .implements =
              [](std::string_view op) {
                return FindBundledOperator(op) != nullptr;
              },
          .dtypes = {DType::kFloat32, DType::kFloat16},
          .placed = placed,
          .start = [=](const BackendOptions& options)
              -> absl::StatusOr<std::unique_ptr<Backend>> {
            OPSIEVE_ASSIGN_OR_RETURN(auto device, create(options));
            return std::make_unique<BundledBackend>(std::move(device), placed);
          }};
}

}  // namespace

std::list<BackendInfo> BundledBackends() {
  BackendInfo vulkan =
      Bundled("vulkan", /*placed=*/true, [](const BackendOptions& options) {
        return kernels::vulkan::CreateDevice({options.device, options.validate,
                                              options.on_setup,
                                              ShaderSink(options.coverage)});
      });
  vulkan.precision = [](std::string_view) {
    return Precision{.flushes_subnormals = true};
  };
  vulkan.prepare = kernels::vulkan::PrepareToFork;
  vulkan.start = WithSampledValidation(vulkan.start);
  BackendInfo host = Bundled(
      "cuda-host", /*placed=*/false,
      [](const BackendOptions&) { return kernels::CreateCudaHostDevice(); });
  BackendInfo gpu = Bundled("cuda-kernels", /*placed=*/false,
                            [](const BackendOptions& options) {
                              return kernels::CreateCudaDevice(options.device);
                            });
  gpu.slow_to_start = true;
  return {std::move(vulkan), std::move(host), std::move(gpu)};
}

}  // namespace opsieve
