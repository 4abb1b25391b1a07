#include <string_view>

#include "absl/strings/str_cat.h"
#include "kernels/vulkan/ops.h"
#include "kernels/vulkan/ops/common.h"

namespace opsieve::vulkan {
namespace {

// In the order of UnaryOp.
constexpr std::string_view kFunctions[] = {
    "Sqrt", "Rsqrt", "Exp", "Sin", "Cos", "Negate", "Hardswish", "Hardsigmoid"};

absl::StatusOr<Result> Map(Device& device, std::string_view function,
                           const Tensor& self, double scalar, Placement out) {
  Call call = CallOver(self.sizes, self.type, out);
  call.shader = Shader("unary.comp", function);
  call.inputs = {Aligned(self, self.sizes.size())};
  call.scalars = {scalar};
  return device.Run(call);
}

}  // namespace

absl::StatusOr<Result> Unary(Device& device, UnaryOp op, const Tensor& self,
                             Placement out) {
  return Map(device, kFunctions[static_cast<int>(op)], self, 0, out);
}

absl::StatusOr<Result> Hardshrink(Device& device, const Tensor& self,
                                  double lambd, Placement out) {
  return Map(device, "Hardshrink", self, lambd, out);
}

absl::StatusOr<Result> Gelu(Device& device, const Tensor& self,
                            std::string_view approximate, Placement out) {
  if (approximate == "none") return Map(device, "Gelu", self, 0, out);
  if (approximate == "tanh") return Map(device, "GeluTanh", self, 0, out);
  return absl::InvalidArgumentError(absl::StrCat(
      "approximate must be 'none' or 'tanh', not '", approximate, "'"));
}

}  // namespace opsieve::vulkan
