#include "backends/torch_cuda.h"

#include <dlfcn.h>
#include <torch/version.h>

#include <filesystem>
#include <functional>
#include <memory>

#include "re2/re2.h"

namespace opsieve::torch_cuda {
namespace {

// Smaller blocks cannot starve the other workers.
constexpr size_t kLargeBlock = size_t{256} << 20;

// The headers that declare these need a CUDA toolkit.
struct Api {
  using Allocator = std::shared_ptr<void>;

  int (*get_device_count)(int*);
  int (*get_device)(int*);
  int (*get_last_error)();
  const char* (*get_error_string)(int);
  int (*mem_get_info)(size_t* free, size_t* total);
  int (*malloc)(void**, size_t);
  int (*free)(void*);
  // A cudaDeviceProp starts with its name.
  const char* (*get_device_properties)(c10::DeviceIndex);
  Allocator (*create_allocator)(
      std::function<void*(size_t, int device, void* stream)>,
      std::function<void(void*, size_t, int device, void* stream)>);
  void (*change_allocator)(const Allocator&);
} api;

absl::Status Bind(void* library) {
  const char* missing = nullptr;
  const auto bind = [&]<typename F>(F*& function, const char* symbol) {
    function = reinterpret_cast<F*>(dlsym(library, symbol));
    if (function == nullptr) missing = symbol;
  };
  bind(api.get_device_count, "cudaGetDeviceCount");
  bind(api.get_device, "cudaGetDevice");
  bind(api.get_last_error, "cudaGetLastError");
  bind(api.get_error_string, "cudaGetErrorString");
  bind(api.mem_get_info, "cudaMemGetInfo");
  bind(api.malloc, "cudaMalloc");
  bind(api.free, "cudaFree");
  bind(api.get_device_properties, "_ZN2at4cuda19getDevicePropertiesEa");
  bind(api.create_allocator,
       "_ZN5torch4cuda22CUDAPluggableAllocator21createCustomAllocatorESt8"
       "functionIFPvmiP11CUstream_stEES2_IFvS3_miS5_EE");
  bind(api.change_allocator,
       "_ZN5torch4cuda22CUDAPluggableAllocator22changeCurrentAllocatorERKSt10"
       "shared_ptrIN3c104cuda20CUDACachingAllocator13CUDAAllocatorEE");
  if (missing == nullptr) return absl::OkStatus();
  return UserError("back end cuda does not work with LibTorch ", TORCH_VERSION,
                   ", whose CUDA libraries lack ", missing);
}

template <typename Function>
std::filesystem::path FolderOf(Function* function) {
  Dl_info library = {};
  dladdr(reinterpret_cast<void*>(function), &library);
  return std::filesystem::path(library.dli_fname).parent_path();
}

// NVRTC opens its other half by name, and pip puts both on no search path.
void PreloadCompiler() {
  std::error_code ignored;
  for (const auto& file :
       std::filesystem::directory_iterator(FolderOf(api.malloc), ignored)) {
    if (RE2::FullMatch(file.path().filename().string(),
                       R"(libnvrtc(-builtins)?\.so\.[\d.]+)")) {
      dlopen(file.path().c_str(), RTLD_LAZY);
    }
  }
}

// Other workers need the card too, and could not start on a full one.
bool LeavesHalfFree(size_t bytes) {
  size_t free = 0;
  size_t total = 0;
  return api.mem_get_info(&free, &total) == 0 && free >= total / 2 + bytes;
}

}  // namespace

absl::Status Load() {
  const std::filesystem::path folder = FolderOf(&c10::GetAllocator);
  if (!std::filesystem::exists(folder / "libtorch_cuda.so")) {
    return UserError(
        "back end cuda needs a LibTorch with CUDA, and the one in ",
        folder.string(),
        " is CPU-only; docs/reference/devices.md says how to build with "
        "another");
  }
  void* library = dlopen((folder / "libtorch_cuda.so").c_str(), RTLD_LAZY);
  if (library == nullptr)
    return UserError("cannot load LibTorch's CUDA kernels: ", dlerror());
  OPSIEVE_RETURN_IF_ERROR(Bind(library));
  PreloadCompiler();
  return absl::OkStatus();
}

Precision PrecisionOf(std::string_view op) {
  const auto is = [&](std::string_view names) {
    return RE2::FullMatch(op, absl::StrCat("aten::(", names, ")_?(\\..*)?"));
  };
  // The oracle allows 4 ULP. The CUDA Programming Guide gives lgammaf 6 and
  // erfc 5, and no more than 4 to any other function that LibTorch calls.
  if (is("(mv)?lgamma|special_(multi)?gammaln")) return {.ulps = 2};
  if (is("(special_)?erfc")) return {.ulps = 1};
  // No setting makes these keep the partial results of halves in float32.
  return {.narrow_intermediates = is("cumsum|logcumsumexp|_?fft_\\w+|stft")};
}

absl::StatusOr<int> CountDevices() {
  int count = 0;
  const int error = api.get_device_count(&count);
  if (error == 0) return count;
  return UserError(
      "back end cuda needs an NVIDIA GPU and its driver, and CUDA "
      "finds none: ",
      api.get_error_string(error));
}

std::string Model(int index) {
  return api.get_device_properties(static_cast<c10::DeviceIndex>(index));
}

c10::DataPtr Allocate(size_t bytes) {
  TORCH_CHECK_WITH(OutOfMemoryError,
                   bytes < kLargeBlock || LeavesHalfFree(bytes),
                   "past the memory limit");
  void* data = nullptr;
  if (api.malloc(&data, bytes) != 0) {
    TORCH_CHECK_WITH(OutOfMemoryError, false, "CUDA error: ",
                     api.get_error_string(api.get_last_error()));
  }
  int index = 0;
  api.get_device(&index);
  return {data, data, [](void* block) { api.free(block); },
          c10::Device(c10::kCUDA, static_cast<c10::DeviceIndex>(index))};
}

void UseRegisteredAllocator() {
  api.change_allocator(api.create_allocator(
      [](size_t bytes, int, void*) {
        return c10::GetAllocator(c10::kCUDA)->raw_allocate(bytes);
      },
      [](void* data, size_t, int, void*) {
        c10::GetAllocator(c10::kCUDA)->raw_deallocate(data);
      }));
}

void CheckLastLaunch() {
  const int error = api.get_last_error();
  TORCH_CHECK(error == 0, "CUDA error: ", api.get_error_string(error));
}

}  // namespace opsieve::torch_cuda
