#include "kernels/vulkan/runtime/counters.h"

#include <algorithm>
#include <utility>

#include "absl/status/status_macros.h"

namespace opsieve::kernels::vulkan {
namespace {

constexpr uint32_t kBufferBytes = 1 << 20;
// What one shader sees: enough for two million blocks.
constexpr uint32_t kRangeBytes = 1 << 18;
// No device asks for more.
constexpr uint32_t kCounterAlignment = 256;
constexpr auto kType = vk::DescriptorType::eStorageBufferDynamic;

}  // namespace

BlockCounters::BlockCounters(const Context& context, uint32_t set,
                             CoverageSink sink)
    : set_number_(set), sink_(std::move(sink)) {
  const vk::Device device = context.device();
  buffer_ = device.createBufferUnique(
      {.size = kBufferBytes, .usage = vk::BufferUsageFlagBits::eStorageBuffer});
  memory_ = context.BindHostMemory(*buffer_);
  words_ = static_cast<uint32_t*>(device.mapMemory(*memory_, 0, vk::WholeSize));

  const vk::DescriptorSetLayoutBinding binding = {
      .descriptorType = kType,
      .descriptorCount = 1,
      .stageFlags = vk::ShaderStageFlagBits::eCompute};
  set_layout_ = device.createDescriptorSetLayoutUnique(
      vk::DescriptorSetLayoutCreateInfo().setBindings(binding));
  const vk::DescriptorPoolSize size = {kType, 1};
  pool_ = device.createDescriptorPoolUnique(
      vk::DescriptorPoolCreateInfo{.maxSets = 1}.setPoolSizes(size));
  set_ = device.allocateDescriptorSets(
      vk::DescriptorSetAllocateInfo{.descriptorPool = *pool_}.setSetLayouts(
          *set_layout_))[0];
  const vk::DescriptorBufferInfo range = {*buffer_, 0, kRangeBytes};
  device.updateDescriptorSets(
      vk::WriteDescriptorSet{.dstSet = set_, .descriptorType = kType}
          .setBufferInfo(range),
      {});
}

absl::Status BlockCounters::Add(vk::Pipeline pipeline,
                                const Instrumented& code) {
  const size_t used_words = used_bytes_ / sizeof(uint32_t);
  const std::span words(words_ + used_words, code.words());
  if (words.size_bytes() > kRangeBytes ||
      used_bytes_ + kRangeBytes > kBufferBytes)
    return absl::UnimplementedError("too many blocks to count");
  std::ranges::fill(words, 0);
  shaders_[pipeline] = {words, code.counters,
                        std::vector<uint8_t>(code.blocks.size()),
                        sink_(code.blocks)};
  used_bytes_ += (words.size_bytes() + kCounterAlignment - 1) /
                 kCounterAlignment * kCounterAlignment;
  return absl::OkStatus();
}

void BlockCounters::Bind(vk::CommandBuffer commands, vk::PipelineLayout layout,
                         vk::Pipeline pipeline) {
  Shader& shader = shaders_.at(pipeline);
  const uint32_t offset = (shader.words.data() - words_) * sizeof(uint32_t);
  commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, layout,
                              set_number_, set_, offset);
  if (std::ranges::count(bound_, &shader) == 0) bound_.push_back(&shader);
}

void BlockCounters::Collect() {
  for (Shader* shader : bound_) {
    for (size_t i = 0; i < shader->counts.size(); ++i)
      shader->counts[i] = shader->counters[i].Read(shader->words);
    std::ranges::fill(shader->words, 0);
    shader->sink(shader->counts);
  }
  bound_.clear();
}

absl::StatusOr<vk::UniquePipeline> MakePipeline(vk::Device device,
                                                vk::PipelineLayout layout,
                                                const ShaderStage& stage,
                                                BlockCounters* counters) {
  Instrumented counted;
  if (counters != nullptr) {
    ABSL_ASSIGN_OR_RETURN(counted,
                          Instrument(stage.code, {.set = counters->set_number(),
                                                  .entry = stage.entry}));
  }
  const vk::UniqueShaderModule code =
      device.createShaderModuleUnique(vk::ShaderModuleCreateInfo().setCode(
          counters != nullptr ? counted.code : stage.code));
  auto pipeline = device.createComputePipelineUnique(
      nullptr, {.stage = {.stage = vk::ShaderStageFlagBits::eCompute,
                          .module = *code,
                          .pName = stage.entry,
                          .pSpecializationInfo = stage.specialization},
                .layout = layout});
  if (counters != nullptr) {
    ABSL_RETURN_IF_ERROR(counters->Add(*pipeline.value, counted));
  }
  return std::move(pipeline.value);
}

}  // namespace opsieve::kernels::vulkan
