// An ordinary CUDA operator, and two forms of it with a bug each.
// docs/reference/cuda.md shows how to test them without a GPU.

#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

namespace {

enum class Bug { kNone, kMissingBarrier, kOverrun };

constexpr int kThreads = 64;

// Every thread of the block gets the result.
template <Bug kBug, typename Combine>
__device__ float ReduceBlock(float value, Combine combine) {
  extern __shared__ float warp_results[];
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  if (threadIdx.x % warpSize == 0) warp_results[threadIdx.x / warpSize] = value;
  __syncthreads();
  value = combine(warp_results[0], warp_results[1]);
  // Without this, a fast warp's next result overwrites what the other reads.
  if (kBug != Bug::kMissingBarrier) __syncthreads();
  return value;
}

// A block for each row.
template <Bug kBug>
__global__ void SoftmaxKernel(const float* x, float* y, int64_t columns) {
  x += blockIdx.x * columns;
  y += blockIdx.x * columns;
  float top = -INFINITY;
  for (int64_t i = threadIdx.x; i < columns; i += blockDim.x) {
    top = fmaxf(top, x[i]);
  }
  top = ReduceBlock<kBug>(top, [](float a, float b) { return fmaxf(a, b); });
  float total = 0;
  for (int64_t i = threadIdx.x; i < columns; i += blockDim.x) {
    total += expf(x[i] - top);
  }
  total = ReduceBlock<kBug>(total, [](float a, float b) { return a + b; });
  const int64_t end = kBug == Bug::kOverrun ? columns + 1 : columns;
  for (int64_t i = threadIdx.x; i < end; i += blockDim.x) {
    y[i] = expf(x[i] - top) / total;
  }
}

template <Bug kBug>
at::Tensor Softmax(const at::Tensor& self) {
  TORCH_CHECK(self.is_cuda(), "expected a CUDA tensor");
  TORCH_CHECK(self.scalar_type() == at::kFloat, "only float32 is supported");
  const c10::cuda::CUDAGuard guard(self.device());
  const at::Tensor x = self.contiguous();
  at::Tensor y = at::empty(x.sizes(), x.options());
  if (x.numel() == 0) return y;
  const int64_t columns = x.dim() == 0 ? 1 : x.size(-1);
  SoftmaxKernel<kBug><<<x.numel() / columns, kThreads, 2 * sizeof(float),
                        at::cuda::getCurrentCUDAStream()>>>(
      x.const_data_ptr<float>(), y.data_ptr<float>(), columns);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}

}  // namespace

TORCH_LIBRARY(rows, m) {
  m.def("softmax(Tensor self) -> Tensor");
  m.def("racy_softmax(Tensor self) -> Tensor");
  m.def("overrunning_softmax(Tensor self) -> Tensor");
}

TORCH_LIBRARY_IMPL(rows, CUDA, m) {
  m.impl("softmax", Softmax<Bug::kNone>);
  m.impl("racy_softmax", Softmax<Bug::kMissingBarrier>);
  m.impl("overrunning_softmax", Softmax<Bug::kOverrun>);
}
