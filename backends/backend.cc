#include "backends/backend.h"

#include "absl/base/no_destructor.h"
#include "backends/cpu_backend.h"
#include "backends/vulkan_backend.h"

namespace opsieve {

Tensor Cotangent(size_t output, DType dtype, const Dims& sizes,
                 const Out& out) {
  Tensor tensor = Tensor::Contiguous(dtype, sizes);
  tensor.fill = {Regime::kUniform, static_cast<uint32_t>(output)};
  // Exact in every dtype, so that all precisions start from the same numbers.
  tensor.fill.dtype = IsComplex(dtype) ? DType::kComplex32 : DType::kBFloat16;
  ApplyLayout(out.layout, out.variant, tensor);
  return tensor;
}

absl::StatusOr<const BackendInfo*> FindBackend(std::string_view name) {
  static const absl::NoDestructor backends(
      std::vector{CpuBackendInfo(), VulkanBackendInfo()});
  std::vector<std::string_view> names;
  for (const BackendInfo& backend : *backends) {
    if (backend.name == name) return &backend;
    names.push_back(backend.name);
  }
  return UserError("unknown back end \"", name, "\" (there are ",
                   absl::StrJoin(names, ", "), ")");
}

}  // namespace opsieve
