#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "kernels/vulkan/ops.h"
#include "kernels/vulkan/ops/common.h"

namespace opsieve::vulkan {
namespace {

// In the order of ReduceOp.
constexpr std::string_view kNames[] = {"kSum", "kMean", "kMax", "kMin"};

absl::StatusOr<AxisSet> ReducedAxes(absl::Span<const int64_t> dims, int rank) {
  AxisSet axes;
  for (int64_t dim : dims) {
    ABSL_ASSIGN_OR_RETURN(const int axis, WrapDim(dim, rank));
    if (axes[axis]) {
      return absl::InvalidArgumentError(
          absl::StrCat("dim ", axis, " appears more than once"));
    }
    axes.set(axis);
  }
  return dims.empty() ? ~axes : axes;
}

absl::Status CheckHasExtreme(const Sizes& sizes, AxisSet reduced) {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (reduced[axis] && sizes[axis] == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("dim ", axis, " is empty, so it has no extreme"));
    }
  }
  return absl::OkStatus();
}

Operand ReducedOutput(const Tensor& self, AxisSet reduced, bool keepdim,
                      Placement out) {
  Operand output = {{{}, self.type, out, {}}, {}};
  for (size_t axis = 0; axis < self.sizes.size(); ++axis) {
    if (reduced[axis] && !keepdim) continue;
    output.tensor.sizes.push_back(reduced[axis] ? 1 : self.sizes[axis]);
    output.axes.push_back(axis);
  }
  return output;
}

}  // namespace

absl::StatusOr<Result> Reduce(Device& device, ReduceOp op, const Tensor& self,
                              absl::Span<const int64_t> dims, bool keepdim,
                              Placement out) {
  ABSL_RETURN_IF_ERROR(CheckRank(self));
  const int rank = self.sizes.size();
  ABSL_ASSIGN_OR_RETURN(const AxisSet reduced, ReducedAxes(dims, rank));
  if (op == ReduceOp::kAmax || op == ReduceOp::kAmin) {
    ABSL_RETURN_IF_ERROR(CheckHasExtreme(self.sizes, reduced));
  }
  return device.Run(
      {.shader = Shader("reduce.comp", kNames[static_cast<int>(op)]),
       .schedule = Schedule::kTeams,
       .space = self.sizes,
       .reduced = reduced,
       .inputs = {Aligned(self, rank)},
       .output = ReducedOutput(self, reduced, keepdim, out)});
}

}  // namespace opsieve::vulkan
