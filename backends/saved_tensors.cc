#include "backends/saved_tensors.h"

#include <ATen/ops/empty_strided.h>
#include <torch/csrc/autograd/engine.h>
#include <torch/csrc/autograd/saved_variable_hooks.h>

#include <memory>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/cleanup/cleanup.h"

namespace opsieve {
namespace {

namespace autograd = torch::autograd;

class Relay : public autograd::SavedVariableHooks {
 public:
  void call_pack_hook(const at::Tensor& tensor) override { saved_ = tensor; }

  at::Tensor call_unpack_hook() override {
    // A number that stands for a tensor must keep promoting as one.
    if (saved_.dim() == 0 || saved_.layout() != c10::kStrided) return saved_;
    std::vector<int64_t> strides;
    int64_t stride = 2;
    for (const int64_t size : saved_.sizes()) {
      strides.push_back(stride);
      stride *= std::max<int64_t>(size, 1);
    }
    const at::NoGradGuard no_grad;
    return at::empty_strided(saved_.sizes(), strides, saved_.options())
        .copy_(saved_);
  }

 private:
  at::Tensor saved_;
};

// C++ has no other way to set default hooks. It runs no backward pass.
class HookSource : public autograd::Engine {
 public:
  std::unique_ptr<autograd::SavedVariableHooks>
  get_default_saved_variable_hooks() override {
    return std::make_unique<Relay>();
  }
};

autograd::Engine* engine = nullptr;

}  // namespace

void RelaySavedTensors(absl::FunctionRef<void()> forward) {
  static absl::NoDestructor<HookSource> source;
  const absl::Cleanup restore =
      [real = &autograd::Engine::get_default_engine()] { engine = real; };
  engine = source.get();
  autograd::set_default_engine_stub(
      []() -> autograd::Engine& { return *engine; });
  forward();
}

}  // namespace opsieve
