#include <algorithm>
#include <string_view>

#include "absl/status/status_macros.h"
#include "absl/strings/str_cat.h"
#include "kernels/vulkan/ops.h"
#include "kernels/vulkan/ops/common.h"

namespace opsieve::vulkan {
namespace {

// In the order of BinaryOp.
constexpr std::string_view kFunctions[] = {"Add", "Subtract", "Multiply",
                                           "Divide", "Minimum"};

absl::StatusOr<Sizes> Broadcast(const Sizes& a, const Sizes& b) {
  if (a.size() < b.size()) return Broadcast(b, a);
  Sizes sizes = a;
  for (size_t i = 0; i < b.size(); ++i) {
    int64_t& size = sizes[a.size() - b.size() + i];
    if (size == 1) size = b[i];
    if (b[i] != 1 && b[i] != size) {
      return absl::InvalidArgumentError(absl::StrCat(
          "sizes ", ToString(a), " and ", ToString(b), " do not broadcast"));
    }
  }
  return sizes;
}

}  // namespace

absl::StatusOr<Result> Binary(Device& device, BinaryOp op, const Tensor& self,
                              const Tensor& other, double alpha,
                              Placement out) {
  ABSL_ASSIGN_OR_RETURN(const Sizes sizes, Broadcast(self.sizes, other.sizes));
  if (self.type != other.type) {
    return absl::UnimplementedError("the inputs' element types differ");
  }
  Call call = CallOver(sizes, self.type, out);
  call.shader = Shader("binary.comp", kFunctions[static_cast<int>(op)]);
  call.inputs = {Aligned(self, sizes.size()), Aligned(other, sizes.size())};
  call.scalars = {alpha};
  return device.Run(call);
}

}  // namespace opsieve::vulkan
