#include "backends/backend.h"

#include <algorithm>
#include <list>
#include <utility>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_replace.h"
#include "backends/bundled_backends.h"
#include "backends/python_host.h"
#include "backends/torch_backend.h"

namespace opsieve {
namespace {

// A list, since subjects point into it.
std::list<BackendInfo>& Backends() {
  static absl::NoDestructor<std::list<BackendInfo>> backends([] {
    std::list<BackendInfo> all = BundledBackends();
    all.push_front(CpuBackendInfo());
    return all;
  }());
  return *backends;
}

}  // namespace

Tensor Cotangent(size_t output, DType dtype, const Dims& sizes,
                 const Out& out) {
  Tensor tensor = Tensor::Contiguous(dtype, sizes);
  tensor.fill = {Regime::kUniform, static_cast<uint32_t>(output)};
  // Exact in every dtype, so that all precisions start from the same numbers.
  tensor.fill.dtype = IsComplex(dtype) ? DType::kComplex32 : DType::kBFloat16;
  ApplyLayout(out.layout, out.variant, tensor);
  return tensor;
}

void RegisterBackend(BackendInfo backend) {
  Backends().push_back(std::move(backend));
}

std::vector<std::string> BackendNames() {
  std::vector<std::string> names;
  for (const BackendInfo& backend : Backends()) names.push_back(backend.name);
  return names;
}

absl::StatusOr<const BackendInfo*> FindBackend(std::string_view name) {
  const auto found = std::ranges::find(Backends(), name, &BackendInfo::name);
  if (found != Backends().end()) return &*found;
  std::vector<std::string> names = BackendNames();
  for (const std::string_view other : kPythonBackends) {
    if (!std::ranges::contains(names, other)) names.emplace_back(other);
    if (other != name) continue;
    const std::string module = absl::StrReplaceAll(name, {{"-", "_"}});
    OPSIEVE_RETURN_IF_ERROR(
        ImportModule("opsieve.backends." + module).status());
    return &*std::ranges::find(Backends(), name, &BackendInfo::name);
  }
  // Devices join when they are asked for, since CUDA's kernels are slow to
  // load.
  for (const std::string& device : TorchDeviceNames()) {
    if (!std::ranges::contains(names, device)) names.push_back(device);
    if (device != name) continue;
    OPSIEVE_ASSIGN_OR_RETURN(BackendInfo info, TorchDeviceInfo(device));
    return &Backends().emplace_back(std::move(info));
  }
  return UserError("unknown back end \"", name, "\" (there are ",
                   absl::StrJoin(names, ", "), ")");
}

}  // namespace opsieve
