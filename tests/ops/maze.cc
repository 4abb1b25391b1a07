// Right kernels that are built with libFuzzer's instrumentation.

#include <utility>

#include "tests/ops/kernel_kit.h"

namespace opsieve::test {
namespace {

template <int kSize>
[[gnu::noinline]] void Visit() {
  static volatile int visits = 0;
  visits = visits + 1;
}

at::Tensor Straight(const at::Tensor& self) { return self.neg(); }

at::Tensor Branchy(const at::Tensor& self) {
  [&]<int... kSizes>(std::integer_sequence<int, kSizes...>) {
    ((self.numel() == kSizes ? Visit<kSizes>() : void()), ...);
  }(std::make_integer_sequence<int, 48>());
  return self.neg();
}

TORCH_LIBRARY(maze, m) {
  m.def("straight", Straight);
  m.def("branchy", Branchy);
}

}  // namespace
}  // namespace opsieve::test
