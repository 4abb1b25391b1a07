#include <algorithm>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "kernels/vulkan/ops.h"
#include "kernels/vulkan/ops/common.h"

namespace opsieve::vulkan {
namespace {

enum Axis { kRows, kColumns, kDepth };

absl::Status CheckSameType(const Tensor& a, const Tensor& b) {
  if (a.type == b.type) return absl::OkStatus();
  return absl::InvalidArgumentError("the inputs' element types differ");
}

absl::StatusOr<Call> Product(const Tensor& a, const Tensor& b, Placement out) {
  if (a.sizes.size() != 2 || b.sizes.size() != 2 || a.sizes[1] != b.sizes[0]) {
    return absl::InvalidArgumentError(
        absl::StrCat("sizes ", ToString(a.sizes), " and ", ToString(b.sizes),
                     " are not matrices that can be multiplied"));
  }
  ABSL_RETURN_IF_ERROR(CheckSameType(a, b));
  Call call = CallOver({a.sizes[0], b.sizes[1]}, a.type, out);
  call.schedule = Schedule::kTiles;
  call.space.push_back(a.sizes[1]);
  call.reduced.set(kDepth);
  call.inputs = {{a, {kRows, kDepth}}, {b, {kDepth, kColumns}}};
  return call;
}

absl::Status CheckExpands(const Sizes& from, const Sizes& to) {
  if (from.size() <= to.size() &&
      std::equal(from.rbegin(), from.rend(), to.rbegin(),
                 [](int64_t a, int64_t b) { return a == 1 || a == b; })) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "sizes ", ToString(from), " do not expand to ", ToString(to)));
}

}  // namespace

absl::StatusOr<Result> Mm(Device& device, const Tensor& self,
                          const Tensor& mat2, Placement out) {
  ABSL_ASSIGN_OR_RETURN(Call call, Product(self, mat2, out));
  call.shader = Shader("matmul.comp", "Mm");
  return device.Run(call);
}

absl::StatusOr<Result> Addmm(Device& device, const Tensor& self,
                             const Tensor& mat1, const Tensor& mat2,
                             double beta, double alpha, Placement out) {
  ABSL_ASSIGN_OR_RETURN(Call call, Product(mat1, mat2, out));
  ABSL_RETURN_IF_ERROR(CheckSameType(self, mat1));
  ABSL_RETURN_IF_ERROR(CheckExpands(self.sizes, call.output.tensor.sizes));
  call.shader = Shader("matmul.comp", "Addmm");
  call.inputs.push_back(Aligned(self, 2));
  call.scalars = {beta, alpha};
  return device.Run(call);
}

}  // namespace opsieve::vulkan
