#include "kernels/vulkan/runtime/pipelines.h"

#include <array>
#include <utility>
#include <vector>

#include "absl/status/status_macros.h"
#include "kernels/vulkan/runtime/compiler.h"
#include "kernels/vulkan/runtime/parameters.h"

namespace opsieve::vulkan {
namespace {

// In the order of the shaders' binding numbers.
constexpr std::array<vk::DescriptorPoolSize, 6> kBindings = {{
    {vk::DescriptorType::eUniformBuffer, 1},
    {vk::DescriptorType::eStorageBuffer, 1},
    {vk::DescriptorType::eStorageImage, 1},
    {vk::DescriptorType::eStorageImage, 1},
    {vk::DescriptorType::eSampledImage, kMaxInputs},
    {vk::DescriptorType::eSampledImage, kMaxInputs},
}};

bool CanPreserveSpecials(vk::PhysicalDevice device) {
  vk::PhysicalDeviceFloatControlsProperties controls;
  vk::PhysicalDeviceProperties2 properties = {.pNext = &controls};
  device.getProperties2(&properties);
  return controls.shaderSignedZeroInfNanPreserveFloat32;
}

vk::UniqueDescriptorSetLayout MakeSetLayout(vk::Device device) {
  std::array<vk::DescriptorSetLayoutBinding, kBindings.size()> bindings;
  for (uint32_t i = 0; i < bindings.size(); ++i) {
    bindings[i] = {.binding = i,
                   .descriptorType = kBindings[i].type,
                   .descriptorCount = kBindings[i].descriptorCount,
                   .stageFlags = vk::ShaderStageFlagBits::eCompute};
  }
  return device.createDescriptorSetLayoutUnique(
      vk::DescriptorSetLayoutCreateInfo().setBindings(bindings));
}

std::array<vk::DescriptorImageInfo, kMaxOperands> Views(const Memory& memory,
                                                        const Slots& slots,
                                                        Storage storage) {
  std::array<vk::DescriptorImageInfo, kMaxOperands> views;
  for (size_t i = 0; i < views.size(); ++i) {
    const ElementType type =
        i < slots.size() ? slots[i].layout.type() : ElementType::kFloat32;
    views[i] = {.imageView = *memory.texture(i, storage, type).view,
                .imageLayout = vk::ImageLayout::eGeneral};
  }
  return views;
}

}  // namespace

Pipelines::Pipelines(const Context& context)
    : device_(context.device()),
      preserve_specials_(CanPreserveSpecials(context.physical())),
      set_layout_(MakeSetLayout(device_)),
      layout_(device_.createPipelineLayoutUnique(
          vk::PipelineLayoutCreateInfo().setSetLayouts(*set_layout_))),
      pool_(device_.createDescriptorPoolUnique(
          vk::DescriptorPoolCreateInfo{.maxSets = 1}.setPoolSizes(kBindings))),
      set_(device_.allocateDescriptorSets(
          vk::DescriptorSetAllocateInfo{.descriptorPool = *pool_}.setSetLayouts(
              *set_layout_))[0]) {}

absl::StatusOr<vk::Pipeline> Pipelines::Get(const std::string& shader) {
  if (auto found = pipelines_.find(shader); found != pipelines_.end()) {
    return *found->second;
  }
  ABSL_ASSIGN_OR_RETURN(const std::vector<uint32_t> spirv,
                        CompileShader(shader, preserve_specials_));
  const vk::UniqueShaderModule code = device_.createShaderModuleUnique(
      vk::ShaderModuleCreateInfo().setCode(spirv));
  auto pipeline = device_.createComputePipelineUnique(
      nullptr, {.stage = {.stage = vk::ShaderStageFlagBits::eCompute,
                          .module = *code,
                          .pName = "main"},
                .layout = *layout_});
  return *(pipelines_[shader] = std::move(pipeline.value));
}

void Pipelines::Describe(const Memory& memory, const Slots& slots) {
  const vk::DescriptorBufferInfo parameters = {memory.staging().handle, 0,
                                               sizeof(Parameters)};
  const vk::DescriptorBufferInfo arena = {memory.arena().handle, 0,
                                          slots.back().end()};
  const auto views_2d = Views(memory, slots, Storage::kTexture2D);
  const auto views_3d = Views(memory, slots, Storage::kTexture3D);
  const auto write = [&](uint32_t binding) {
    return vk::WriteDescriptorSet{
        .dstSet = set_,
        .dstBinding = binding,
        .descriptorCount = kBindings[binding].descriptorCount,
        .descriptorType = kBindings[binding].type};
  };
  device_.updateDescriptorSets(
      {write(0).setPBufferInfo(&parameters), write(1).setPBufferInfo(&arena),
       write(2).setPImageInfo(&views_2d[0]),
       write(3).setPImageInfo(&views_3d[0]),
       write(4).setPImageInfo(&views_2d[1]),
       write(5).setPImageInfo(&views_3d[1])},
      {});
}

void Pipelines::Bind(vk::CommandBuffer commands, vk::Pipeline pipeline) const {
  constexpr auto kCompute = vk::PipelineBindPoint::eCompute;
  commands.bindPipeline(kCompute, pipeline);
  commands.bindDescriptorSets(kCompute, *layout_, 0, set_, {});
}

}  // namespace opsieve::vulkan
