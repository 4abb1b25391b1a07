#include "absl/status/status_macros.h"
#include "kernels/vulkan/ops.h"
#include "kernels/vulkan/ops/common.h"

namespace opsieve::vulkan {

absl::StatusOr<Result> Softmax(Device& device, SoftmaxOp op, const Tensor& self,
                               int64_t dim, Placement out) {
  ABSL_RETURN_IF_ERROR(CheckRank(self));
  ABSL_ASSIGN_OR_RETURN(const int axis, WrapDim(dim, self.sizes.size()));
  Call call = CallOver(self.sizes, self.type, out);
  call.shader = Shader("softmax.comp",
                       op == SoftmaxOp::kSoftmax ? "Softmax" : "LogSoftmax");
  call.schedule = Schedule::kTeams;
  call.reduced.set(axis);
  call.inputs = {Aligned(self, self.sizes.size())};
  return device.Run(call);
}

}  // namespace opsieve::vulkan
