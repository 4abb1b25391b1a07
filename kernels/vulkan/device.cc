#include "kernels/vulkan/device.h"

#include <cstring>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "kernels/vulkan/call.h"
#include "kernels/vulkan/runtime/commands.h"
#include "kernels/vulkan/runtime/context.h"
#include "kernels/vulkan/runtime/memory.h"
#include "kernels/vulkan/runtime/parameters.h"
#include "kernels/vulkan/runtime/pipelines.h"
#include "kernels/vulkan/runtime/staging.h"

namespace opsieve::vulkan {
namespace {

absl::Status ToStatus(const vk::SystemError& error) {
  switch (static_cast<vk::Result>(error.code().value())) {
    case vk::Result::eErrorDeviceLost:
      return absl::UnavailableError("the Vulkan device is lost");
    case vk::Result::eErrorOutOfHostMemory:
    case vk::Result::eErrorOutOfDeviceMemory:
      return absl::ResourceExhaustedError(error.what());
    default:
      return absl::InternalError(error.what());
  }
}

class VulkanDevice final : public Device {
 public:
  VulkanDevice(std::unique_ptr<Context> context, DeviceOptions options)
      : options_(std::move(options)),
        context_(std::move(context)),
        memory_(*context_),
        pipelines_(*context_),
        commands_(*context_) {}

  std::string name() const override {
    return context_->physical().getProperties().deviceName;
  }

  Counters counters() const override {
    return {commands_.submits(), pipelines_.size(), memory_.allocations()};
  }

  void set_poison(Poison poison) override { poison_ = poison; }

  absl::StatusOr<Result> Run(const Call& call) override {
    ABSL_ASSIGN_OR_RETURN(
        const Slots slots,
        PlaceOperands(call, sizeof(Parameters), memory_.limits()));
    const Slot& output = slots.front();
    Result result = {call.output.tensor.sizes, {}};
    if (output.layout.host_bytes() == 0) return result;
    ABSL_RETURN_IF_ERROR(ExecuteChecked(call, slots));
    result.bytes.resize(output.layout.host_bytes());
    output.layout.Unpack(staging() + output.data(), result.bytes.data());
    return result;
  }

 private:
  std::byte* staging() const { return memory_.staging().mapped; }

  absl::Status ExecuteChecked(const Call& call, const Slots& slots) {
    // Drivers may put off compiling until the first dispatch, so the notice
    // spans that too.
    const bool notify = options_.on_compile && !pipelines_.Has(call.shader);
    if (notify) options_.on_compile(true);
    absl::Status status;
    try {
      status = Execute(call, slots);
    } catch (const vk::SystemError& error) {
      status = ToStatus(error);
    }
    if (notify) options_.on_compile(false);
    status.Update(context_->TakeErrors());
    return status;
  }

  absl::Status Execute(const Call& call, const Slots& slots) {
    ABSL_ASSIGN_OR_RETURN(const Parameters parameters,
                          MakeParameters(call, slots));
    ABSL_ASSIGN_OR_RETURN(const vk::Pipeline pipeline,
                          pipelines_.Get(call.shader));
    memory_.Reserve(slots);
    std::memcpy(staging(), &parameters, sizeof(parameters));
    StageOperands(call, slots, poison_, staging());
    memory_.FlushStaging();

    pipelines_.Describe(memory_, slots);
    commands_.Upload(memory_, slots);
    commands_.Dispatch(pipelines_, pipeline,
                       CountWorkgroups(call.schedule, parameters));
    commands_.Download(memory_, slots);
    commands_.Submit();

    memory_.InvalidateStaging();
    return CheckGuards(slots, poison_, staging());
  }

  DeviceOptions options_;
  std::unique_ptr<Context> context_;
  Memory memory_;
  Pipelines pipelines_;
  Commands commands_;
  Poison poison_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> Device::Create(DeviceOptions options) {
  try {
    ABSL_ASSIGN_OR_RETURN(auto context, Context::Create(options));
    return std::make_unique<VulkanDevice>(std::move(context),
                                          std::move(options));
  } catch (const vk::SystemError& error) {
    return absl::FailedPreconditionError(
        absl::StrCat("the Vulkan device cannot start: ", error.what()));
  }
}

}  // namespace opsieve::vulkan
