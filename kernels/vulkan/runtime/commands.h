// The command buffer of a call: Upload, Dispatch, Download and Submit.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_COMMANDS_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_COMMANDS_H_

#include <cstdint>

#include "kernels/vulkan/runtime/context.h"
#include "kernels/vulkan/runtime/memory.h"
#include "kernels/vulkan/runtime/pipelines.h"
#include "kernels/vulkan/runtime/staging.h"

namespace opsieve::vulkan {

class Commands {
 public:
  explicit Commands(const Context& context);

  int64_t submits() const { return submits_; }

  // Starts a new recording. The output is uploaded too, for its poison.
  void Upload(Memory& memory, const Slots& slots);
  void Dispatch(const Pipelines& pipelines, vk::Pipeline pipeline,
                int64_t workgroups);
  // Fetches the output, and every buffer for its guard bands.
  void Download(const Memory& memory, const Slots& slots);
  // Returns when the device has finished.
  void Submit();

 private:
  void GiveLayout(vk::Image image);

  vk::Device device_;
  vk::Queue queue_;
  vk::UniqueCommandPool pool_;
  vk::CommandBuffer commands_;
  vk::UniqueFence fence_;
  int64_t submits_ = 0;
};

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_COMMANDS_H_
