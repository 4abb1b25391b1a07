#include <algorithm>

#include "kernels/ops/common.h"

namespace opsieve::kernels {
namespace {

// Statistics stay in float32 until they are returned.
constexpr ElementType kWide = ElementType::kFloat32;

Result InverseDeviation(Device& device, const Tensor& variance, double eps) {
  ABSL_ASSIGN_OR_RETURN(const float narrow, ToFloat(eps));
  ABSL_ASSIGN_OR_RETURN(Tensor out, Empty(device, variance.sizes, kWide));
  device.Unary(UnaryOp::kInverseDeviation, variance, narrow, out);
  return out;
}

// All but the input broadcast.
Result Normalize(Device& device, const Tensor& input, const Tensor& mean,
                 const Tensor& inverse_deviation, OptionalTensor weight,
                 OptionalTensor bias) {
  const Sizes& sizes = input.sizes;
  ABSL_ASSIGN_OR_RETURN(weight, Broadcast(weight, sizes));
  ABSL_ASSIGN_OR_RETURN(bias, Broadcast(bias, sizes));
  ABSL_ASSIGN_OR_RETURN(Tensor out, EmptyFloat(device, sizes, input.type));
  device.Normalize(input, Expanded(mean, sizes),
                   Expanded(inverse_deviation, sizes), weight, bias, out);
  return out;
}

absl::Status CheckParameters(std::initializer_list<OptionalTensor> parameters,
                             Ints sizes) {
  for (const OptionalTensor& parameter : parameters) {
    if (!parameter) continue;
    ABSL_RETURN_IF_ERROR(CheckFloat(parameter->type));
    KERNELS_REQUIRE(Ints(parameter->sizes) == sizes, "a parameter has sizes ",
                    Text(parameter->sizes), ", not ", Text(sizes));
  }
  return absl::OkStatus();
}

}  // namespace

Results LayerNorm(Device& device, const Tensor& input, Ints normalized_shape,
                  const OptionalTensor& weight, const OptionalTensor& bias,
                  double eps) {
  const int kept = input.rank() - std::ssize(normalized_shape);
  KERNELS_REQUIRE(!normalized_shape.empty() && kept >= 0 &&
                      Ints(input.sizes).subspan(kept) == normalized_shape,
                  Text(normalized_shape), " are not the last of sizes ",
                  Text(input.sizes));
  ABSL_RETURN_IF_ERROR(CheckFloat(input.type));
  ABSL_RETURN_IF_ERROR(CheckParameters({weight, bias}, normalized_shape));
  Sizes sizes = input.sizes;
  std::fill(sizes.begin() + kept, sizes.end(), 1);
  ABSL_ASSIGN_OR_RETURN(Tensor mean, Empty(device, sizes, kWide));
  device.Reduce(ReduceOp::kMean, input, FirstDims(mean, kept));
  ABSL_ASSIGN_OR_RETURN(const Tensor variance, Empty(device, sizes, kWide));
  device.Variance(input, FirstDims(mean, kept), FirstDims(variance, kept));
  ABSL_ASSIGN_OR_RETURN(Tensor inverse,
                        InverseDeviation(device, variance, eps));
  ABSL_ASSIGN_OR_RETURN(Tensor out,
                        Normalize(device, input, mean, inverse, weight, bias));
  // With float32 parameters, ATen returns the statistics as that too.
  const ElementType type = weight.value_or(bias.value_or(input)).type;
  if (type != kWide) {
    ABSL_ASSIGN_OR_RETURN(mean, Converted(device, mean, type));
    ABSL_ASSIGN_OR_RETURN(inverse, Converted(device, inverse, type));
  }
  return std::vector{out, mean, inverse};
}

Results BatchNorm(Device& device, const Tensor& input,
                  const OptionalTensor& weight, const OptionalTensor& bias,
                  const Tensor& mean, const Tensor& variance, double eps) {
  KERNELS_REQUIRE(input.rank() >= 2, "the input has no channels");
  ABSL_RETURN_IF_ERROR(
      CheckParameters({weight, bias, mean, variance}, {input.sizes[1]}));
  const auto per_channel = [&](OptionalTensor tensor) {
    while (tensor && tensor->rank() < input.rank() - 1) {
      tensor = Unsqueezed(*tensor, 1);
    }
    return tensor;
  };
  ABSL_ASSIGN_OR_RETURN(const Tensor inverse,
                        InverseDeviation(device, variance, eps));
  ABSL_ASSIGN_OR_RETURN(
      Tensor out,
      Normalize(device, input, *per_channel(mean), *per_channel(inverse),
                per_channel(weight), per_channel(bias)));
  ABSL_ASSIGN_OR_RETURN(const Tensor nothing, Empty(device, {0}, mean.type));
  return std::vector{out, nothing, nothing};
}

}  // namespace opsieve::kernels
