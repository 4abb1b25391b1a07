#include "backends/shader/features.h"

#include <algorithm>
#include <map>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace opsieve {
namespace {

// Not to be moved, since its parts point at each other.
struct Features {
  explicit Features(vk::PhysicalDevice physical) {
    vk::PhysicalDeviceProperties2 properties = {.pNext = &subgroups};
    subgroups.pNext = &floats;
    physical.getProperties2(&properties);
    version = properties.properties.apiVersion;
    const auto link = [this](auto& part) {
      part.pNext = std::exchange(all.pNext, &part);
    };
    link(v11);
    link(v12);
    if (version >= vk::ApiVersion13) link(v13);
    const auto offered = physical.enumerateDeviceExtensionProperties();
    const auto link_extension = [&](const char* name, auto& part) {
      for (const vk::ExtensionProperties& extension : offered) {
        if (std::string_view(extension.extensionName) != name) continue;
        extensions.push_back(name);
        link(part);
      }
    };
    link_extension(vk::EXTShaderAtomicFloatExtensionName, atomic_float);
    link_extension(vk::KHRCooperativeMatrixExtensionName, matrices);
    physical.getFeatures2(&all);
  }

  uint32_t version = 0;
  vk::PhysicalDeviceSubgroupProperties subgroups;
  vk::PhysicalDeviceFloatControlsProperties floats;
  vk::PhysicalDeviceFeatures2 all;
  vk::PhysicalDeviceVulkan11Features v11;
  vk::PhysicalDeviceVulkan12Features v12;
  vk::PhysicalDeviceVulkan13Features v13;
  vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
  vk::PhysicalDeviceCooperativeMatrixFeaturesKHR matrices;
  std::vector<const char*> extensions;
};

// Whether the device has each capability that opsieve knows how to enable.
std::map<spv::Capability, bool> Capabilities(const Features& f) {
  using enum spv::Capability;
  using enum vk::SubgroupFeatureFlagBits;
  const auto subgroup = [&](vk::SubgroupFeatureFlagBits operations) {
    return static_cast<bool>(f.subgroups.supportedOperations & operations);
  };
  const vk::PhysicalDeviceFeatures& v10 = f.all.features;
  return {
      {CapabilityMatrix, true},
      {CapabilityShader, true},
      {CapabilityFloat16, f.v12.shaderFloat16},
      {CapabilityFloat64, v10.shaderFloat64},
      {CapabilityInt8, f.v12.shaderInt8},
      {CapabilityInt16, v10.shaderInt16},
      {CapabilityInt64, v10.shaderInt64},
      {CapabilityInt64Atomics, f.v12.shaderBufferInt64Atomics},
      {CapabilityAtomicFloat32AddEXT,
       f.atomic_float.shaderBufferFloat32AtomicAdd},
      {CapabilityStorageBuffer16BitAccess, f.v11.storageBuffer16BitAccess},
      {CapabilityUniformAndStorageBuffer16BitAccess,
       f.v11.uniformAndStorageBuffer16BitAccess},
      {CapabilityStoragePushConstant16, f.v11.storagePushConstant16},
      {CapabilityStorageBuffer8BitAccess, f.v12.storageBuffer8BitAccess},
      {CapabilityUniformAndStorageBuffer8BitAccess,
       f.v12.uniformAndStorageBuffer8BitAccess},
      {CapabilityStoragePushConstant8, f.v12.storagePushConstant8},
      {CapabilityVariablePointers, f.v11.variablePointers},
      {CapabilityVariablePointersStorageBuffer,
       f.v11.variablePointersStorageBuffer},
      {CapabilityVulkanMemoryModel, f.v12.vulkanMemoryModel},
      {CapabilityVulkanMemoryModelDeviceScope,
       f.v12.vulkanMemoryModelDeviceScope},
      {CapabilityGroupNonUniform, subgroup(eBasic)},
      {CapabilityGroupNonUniformVote, subgroup(eVote)},
      {CapabilityGroupNonUniformArithmetic, subgroup(eArithmetic)},
      {CapabilityGroupNonUniformBallot, subgroup(eBallot)},
      {CapabilityGroupNonUniformShuffle, subgroup(eShuffle)},
      {CapabilityGroupNonUniformShuffleRelative, subgroup(eShuffleRelative)},
      {CapabilityGroupNonUniformClustered, subgroup(eClustered)},
      {CapabilityGroupNonUniformQuad, subgroup(eQuad)},
      {CapabilityDotProduct, f.v13.shaderIntegerDotProduct},
      {CapabilityDotProductInputAll, f.v13.shaderIntegerDotProduct},
      {CapabilityDotProductInput4x8Bit, f.v13.shaderIntegerDotProduct},
      {CapabilityDotProductInput4x8BitPacked, f.v13.shaderIntegerDotProduct},
      {CapabilityCooperativeMatrixKHR, f.matrices.cooperativeMatrix},
      {CapabilitySignedZeroInfNanPreserve,
       f.floats.shaderSignedZeroInfNanPreserveFloat16 ||
           f.floats.shaderSignedZeroInfNanPreserveFloat32},
      {CapabilityDenormPreserve, f.floats.shaderDenormPreserveFloat16 ||
                                     f.floats.shaderDenormPreserveFloat32},
      {CapabilityDenormFlushToZero,
       f.floats.shaderDenormFlushToZeroFloat16 ||
           f.floats.shaderDenormFlushToZeroFloat32},
      {CapabilityRoundingModeRTE, f.floats.shaderRoundingModeRTEFloat16 ||
                                      f.floats.shaderRoundingModeRTEFloat32},
      {CapabilityRoundingModeRTZ, f.floats.shaderRoundingModeRTZFloat16 ||
                                      f.floats.shaderRoundingModeRTZFloat32},
  };
}

}  // namespace

vk::UniqueDevice MakeFullDevice(vk::PhysicalDevice physical,
                                vk::DeviceCreateInfo info) {
  const Features features(physical);
  return physical.createDeviceUnique(
      info.setPNext(&features.all)
          .setPEnabledExtensionNames(features.extensions));
}

absl::Status CheckFeatures(vk::PhysicalDevice physical,
                           const Program& program) {
  const Features features(physical);
  const vk::PhysicalDeviceProperties properties = physical.getProperties();
  const auto lacks = [&](auto... what) {
    return UserError(program.file, " needs ", what..., ", which ",
                     properties.deviceName.data(), " lacks");
  };
  constexpr uint32_t kSpirv16 = 0x10600;
  if (program.code[1] >= kSpirv16 && features.version < vk::ApiVersion13)
    return lacks("Vulkan 1.3 for its SPIR-V 1.6");
  const std::map<spv::Capability, bool> capabilities = Capabilities(features);
  for (const uint32_t number : program.capabilities) {
    const auto capability = static_cast<spv::Capability>(number);
    const char* name = spv::CapabilityToString(capability);
    if (!capabilities.contains(capability))
      return UserError(program.file, " needs the capability ", name,
                       ", which opsieve cannot enable");
    if (!capabilities.at(capability)) return lacks("the capability ", name);
  }
  if (program.push &&
      program.push->bytes > properties.limits.maxPushConstantsSize)
    return lacks("room for ", program.push->bytes, " bytes of push constants");
  for (const auto& [id, resource] : program.resources) {
    // The counters take one more.
    if (resource.used && id.set >= properties.limits.maxBoundDescriptorSets - 1)
      return lacks("descriptor set ", id.set, " and one more for opsieve");
  }
  return absl::OkStatus();
}

}  // namespace opsieve
