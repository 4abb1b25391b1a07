#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "kernels/vulkan/call.h"
#include "kernels/vulkan/ops/common.h"
#include "tests/kernels/vulkan_fixture.h"

namespace opsieve::vulkan {
namespace {

class VulkanDeviceTest : public VulkanTest {
 protected:
  // Runs `body` as a shader's main, with one input and a four-element output.
  absl::StatusOr<Result> RunMain(const std::string& body, Placement at = {}) {
    const Host x({1}, {1});
    Call call = CallOver({4}, x.type, at);
    call.shader = "#include \"tensor.glsl\"\nvoid main() {" + body + "}";
    call.inputs = {Aligned(x.On(at), 1)};
    return device().Run(call);
  }

  absl::StatusOr<Result> Neg(const Tensor& x) {
    return Unary(device(), UnaryOp::kNeg, x, x.placement);
  }
};

absl::StatusOr<std::unique_ptr<Device>> Select(const std::string& selector) {
  DeviceOptions options;
  options.selector = selector;
  return Device::Create(options);
}

TEST_F(VulkanDeviceTest, IsChosenByIndexOrName) {
  EXPECT_TRUE(Select("0").ok());
  const auto named = Select(device().name().substr(1));
  ASSERT_TRUE(named.ok()) << named.status();
  EXPECT_EQ((*named)->name(), device().name());
  EXPECT_TRUE(absl::IsNotFound(Select("99").status()));
  const absl::Status missing = Select("abacus").status();
  EXPECT_TRUE(absl::IsNotFound(missing));
  EXPECT_NE(missing.message().find(device().name()), std::string::npos);
}

TEST_F(VulkanDeviceTest, ASteadyCallCostsOneSubmitAndNothingElse) {
  ASSERT_TRUE(Neg(Sample({1}).On()).ok());
  Counters before = device().counters();
  for (ElementType type : kTypes) {
    for (Placement placement : AllPlacements()) {
      ASSERT_TRUE(Neg(Sample({2, 3, 5, 7}, type).On(placement)).ok());
      EXPECT_EQ(device().counters().submits, ++before.submits);
    }
  }
  EXPECT_EQ(device().counters().pipelines, 1);
  EXPECT_EQ(device().counters().allocations, before.allocations);
  EXPECT_EQ(notices(), (std::vector<bool>{true, false}));
}

TEST_F(VulkanDeviceTest, GrowsItsMemory) {
  for (const Sizes& sizes : {Sizes{250, 1, 1}, {1, 250, 250}, {9, 9, 9}}) {
    const Host x = Sample(sizes);
    std::vector<double> expected = x.values;
    for (double& value : expected) value = -value;
    for (Placement placement : AllPlacements()) {
      EXPECT_TRUE(Holds(Neg(x.On(placement)), sizes, expected));
    }
  }
}

TEST_F(VulkanDeviceTest, FoldsMoreWorkgroupsThanFitInARow) {
  const Host a = Sample({65537 * 8, 1});
  const Host one({1, 1}, {1});
  EXPECT_TRUE(Holds(Mm(device(), a.On(), one.On(), {}), a.sizes, a.values));
}

TEST_F(VulkanDeviceTest, RefusesTensorsBeyondItsLimits) {
  EXPECT_TRUE(IsUnsupported(Neg(Sample(Sizes(9, 1)).On())));
  for (Storage storage : {Storage::kTexture2D, Storage::kTexture3D}) {
    EXPECT_TRUE(IsUnsupported(Neg(Sample({70000, 1}).On({storage}))));
  }
  for (int64_t size : {int64_t{-1}, int64_t{1} << 28, kHuge}) {
    EXPECT_TRUE(IsUnsupported(Neg({{size}, ElementType::kFloat32, {}, {}})));
  }
  EXPECT_TRUE(IsInvalid(Neg({{3}, ElementType::kFloat32, {}, {}})));
}

TEST_F(VulkanDeviceTest, PoisonsTheOutputAndThePaddingLanes) {
  device().set_poison({.input = 0x4040, .output = 0x4141});
  const double input = std::bit_cast<float>(0x40404040);
  const double output = std::bit_cast<float>(0x41414141);
  for (Storage storage :
       {Storage::kBuffer, Storage::kTexture2D, Storage::kTexture3D}) {
    EXPECT_TRUE(Holds(RunMain("", {storage}), {4}, std::vector(4, output)));
    EXPECT_TRUE(
        Holds(RunMain("WriteBits(ivec4(0), ReadBits(1, ivec4(0)));", {storage}),
              {4}, {1, input, input, input}));
  }
}

TEST_F(VulkanDeviceTest, ReportsDamagedGuardBands) {
  EXPECT_EQ(RunMain("WriteBits(ivec4(4, 0, 0, 0), uvec4(0));").status(),
            absl::DataLossError(
                "the shader wrote to the guard band after the output"));
  EXPECT_EQ(
      RunMain("arena[operands[1].offset - 1] = uvec2(0);").status(),
      absl::DataLossError("the shader wrote to the guard band before input 1"));
  EXPECT_TRUE(RunMain("").ok());
}

TEST_F(VulkanDeviceTest, ReportsShaderAndValidationErrors) {
  EXPECT_TRUE(absl::IsInternal(RunMain("nonsense").status()));
  // The device is created without the float64 feature.
  const absl::Status status =
      RunMain("Store(kOrigin, vec4(dvec4(scalars) / 3.0));").status();
  EXPECT_TRUE(absl::IsInternal(status));
  EXPECT_NE(status.message().find("VUID"), std::string::npos) << status;
  EXPECT_TRUE(RunMain("").ok());
}

}  // namespace
}  // namespace opsieve::vulkan
