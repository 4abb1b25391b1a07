#include "kernels/ops/common.h"

namespace opsieve::kernels {

Result Reduce(Device& device, ReduceOp op, const Tensor& self, Ints dims,
              bool keepdim, std::optional<ElementType> type) {
  ABSL_RETURN_IF_ERROR(CheckFloat(self.type));
  ABSL_ASSIGN_OR_RETURN(DimSet reduced, WrapDims(dims, self.rank()));
  if (dims.empty()) reduced.set();
  Sizes sizes;
  Sizes order;  // The kept dims, and then the others.
  int kept = 0;
  for (int dim = 0; dim < self.rank(); ++dim) {
    const int64_t size = self.sizes[dim];
    KERNELS_REQUIRE(!reduced[dim] || size > 0 || op < ReduceOp::kAmax, "dim ",
                    dim, " is empty, so it has no extreme");
    order.insert(reduced[dim] ? order.end() : order.begin() + kept++, dim);
    if (keepdim || !reduced[dim]) sizes.push_back(reduced[dim] ? 1 : size);
  }
  ABSL_ASSIGN_OR_RETURN(Tensor out,
                        EmptyFloat(device, sizes, type.value_or(self.type)));
  device.Reduce(op, Permuted(self, order),
                FirstDims(keepdim ? Permuted(out, order) : out, kept));
  return out;
}

Result Softmax(Device& device, SoftmaxOp op, const Tensor& self, int64_t dim) {
  ABSL_ASSIGN_OR_RETURN(dim, WrapDim(dim, self.rank()));
  ABSL_ASSIGN_OR_RETURN(Tensor out, EmptyFloat(device, self.sizes, self.type));
  const auto rows = [dim](const Tensor& tensor) {
    const Tensor lifted = AtLeast1d(tensor);
    return Moved(lifted, dim, lifted.rank() - 1);
  };
  device.Softmax(op, rows(self), rows(out));
  return out;
}

}  // namespace opsieve::kernels
