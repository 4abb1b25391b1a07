// The pipelines, and the one descriptor set that they share.

#ifndef OPSIEVE_KERNELS_VULKAN_RUNTIME_PIPELINES_H_
#define OPSIEVE_KERNELS_VULKAN_RUNTIME_PIPELINES_H_

#include <cstdint>
#include <string>
#include <unordered_map>

#include "absl/status/statusor.h"
#include "kernels/vulkan/runtime/context.h"
#include "kernels/vulkan/runtime/memory.h"
#include "kernels/vulkan/runtime/staging.h"

namespace opsieve::vulkan {

class Pipelines {
 public:
  explicit Pipelines(const Context& context);

  int64_t size() const { return pipelines_.size(); }
  bool Has(const std::string& shader) const {
    return pipelines_.contains(shader);
  }

  // Compiles `shader` the first time that it is asked for.
  absl::StatusOr<vk::Pipeline> Get(const std::string& shader);

  // Points the descriptors at the memory of `slots`.
  void Describe(const Memory& memory, const Slots& slots);

  void Bind(vk::CommandBuffer commands, vk::Pipeline pipeline) const;

 private:
  vk::Device device_;
  bool preserve_specials_;
  vk::UniqueDescriptorSetLayout set_layout_;
  vk::UniquePipelineLayout layout_;
  vk::UniqueDescriptorPool pool_;
  vk::DescriptorSet set_;
  std::unordered_map<std::string, vk::UniquePipeline> pipelines_;
};

}  // namespace opsieve::vulkan

#endif  // OPSIEVE_KERNELS_VULKAN_RUNTIME_PIPELINES_H_
