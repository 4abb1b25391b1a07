// Which shader runs each kernel, and on what views.

#include "kernels/vulkan/device.h"

#include <dlfcn.h>

#include <string_view>
#include <utility>

#include "absl/status/status_macros.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "kernels/views.h"
#include "kernels/vulkan/queue.h"
#include "kernels/vulkan/runtime/compiler.h"

namespace opsieve::kernels::vulkan {
namespace {

// What the shaders call the operators, in the order of their enums.
constexpr std::string_view kUnaryNames[] = {
    "Sqrt",       "Rsqrt",  "Exp",       "Sin",
    "Cos",        "Negate", "Hardswish", "Hardsigmoid",
    "Hardshrink", "Gelu",   "GeluTanh",  "InverseDeviation"};
constexpr std::string_view kBinaryNames[] = {"Add", "Subtract", "Multiply",
                                             "Divide", "Minimum"};
constexpr std::string_view kReduceNames[] = {"kSum", "kMean", "kMax", "kMin"};
constexpr std::string_view kSoftmaxNames[] = {"Softmax", "LogSoftmax"};

// The file of shaders/, with OP defined as `op`.
std::string Shader(std::string_view file, std::string_view op = "") {
  return absl::StrCat("#define OP ", op, "\n#include \"", file, "\"\n");
}

// With the last dimensions of `sizes` added, along which it repeats.
std::optional<Tensor> Spread(std::optional<Tensor> tensor, const Sizes& sizes) {
  while (tensor && tensor->rank() < sizes.size()) {
    const int dim = tensor->rank();
    tensor = Unsqueezed(*std::move(tensor), dim, sizes[dim]);
  }
  return tensor;
}

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(std::unique_ptr<Queue> queue)
      : queue_(std::move(queue)) {}

  std::string name() const override { return queue_->name(); }

  absl::StatusOr<Tensor> Allocate(const Block& block) override {
    queue_->poison = poison;
    return queue_->Allocate(block);
  }

  void Write(const Tensor& view, absl::Span<const std::byte> bytes) override {
    queue_->Write(view, bytes);
  }

  absl::StatusOr<std::vector<Bytes>> Finish(
      absl::Span<const Tensor> views) override {
    return queue_->Finish(views);
  }

  void Fill(float value, const Tensor& out) override {
    queue_->Enqueue({.shader = Shader("factory.comp", "Fill"),
                     .operands = {out},
                     .scalars = {value}});
  }

  void Arange(double start, double step, const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("factory.comp", "Arange"),
         .operands = {out},
         .scalars = {static_cast<float>(start), static_cast<float>(step)}});
  }

  void Unary(UnaryOp op, const Tensor& in, float scalar,
             const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("unary.comp", kUnaryNames[static_cast<int>(op)]),
         .operands = {out, in},
         .scalars = {scalar}});
  }

  void Binary(BinaryOp op, const Tensor& a, const Tensor& b, float alpha,
              const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("binary.comp", kBinaryNames[static_cast<int>(op)]),
         .operands = {out, a, b},
         .scalars = {alpha}});
  }

  void Copy(const Tensor& in, const Tensor& out) override {
    queue_->Enqueue({Shader("copy.comp"), {out, in}});
  }

  void Reshape(const Tensor& in, const Tensor& out) override {
    queue_->Enqueue({Shader("reshape.comp"), {out, in}});
  }

  void Tile(const Tensor& in, const Tensor& out) override {
    queue_->Enqueue({Shader("resample.comp", "Tile"), {out, in}});
  }

  void Stretch(const Tensor& in, const Tensor& out) override {
    queue_->Enqueue({Shader("resample.comp", "Stretch"), {out, in}});
  }

  void Upsample(const Tensor& in, float height_scale, float width_scale,
                const Tensor& out) override {
    queue_->Enqueue({.shader = Shader("resample.comp", "Nearest"),
                     .operands = {out, in},
                     .scalars = {width_scale, height_scale}});
  }

  void Gather(const Tensor& table, const Tensor& index,
              const Tensor& out) override {
    queue_->Enqueue({Shader("gather.comp"), {out, table, index}});
  }

  void Reduce(ReduceOp op, const Tensor& in, const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("reduce.comp", kReduceNames[static_cast<int>(op)]),
         .operands = {Spread(out, in.sizes), in},
         .schedule = Schedule::kTeams,
         .reduced = in.rank() - out.rank()});
  }

  void Variance(const Tensor& in, const Tensor& mean,
                const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("reduce.comp", "kVariance"),
         .operands = {Spread(out, in.sizes), in, Spread(mean, in.sizes)},
         .schedule = Schedule::kTeams,
         .reduced = in.rank() - out.rank()});
  }

  void Softmax(SoftmaxOp op, const Tensor& in, const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("softmax.comp", kSoftmaxNames[static_cast<int>(op)]),
         .operands = {out, in},
         .schedule = Schedule::kTeams,
         .reduced = 1});
  }

  void Normalize(const Tensor& in, const Tensor& mean,
                 const Tensor& inverse_deviation,
                 const std::optional<Tensor>& weight,
                 const std::optional<Tensor>& bias,
                 const Tensor& out) override {
    queue_->Enqueue({Shader("normalize.comp"),
                     {out, in, mean, inverse_deviation, weight, bias}});
  }

  void Matmul(const Tensor& a, const Tensor& b, const Epilogue& epilogue,
              const Tensor& out) override {
    const int rows = out.rank() - 2;
    const int columns = rows + 1;
    Sizes space = out.sizes;
    space.push_back(a.sizes.back());
    queue_->Enqueue({.shader = Shader("matmul.comp"),
                     .operands = {Spread(out, space), Unsqueezed(a, columns),
                                  Unsqueezed(Moved(b, columns, rows), rows),
                                  Spread(epilogue.bias, space),
                                  Spread(epilogue.scales, space)},
                     .schedule = Schedule::kTiles,
                     .reduced = 1,
                     .scalars = {epilogue.alpha, epilogue.beta}});
  }

  void Convolution(const Tensor& in, const Tensor& weight,
                   const std::optional<Tensor>& bias, const Window& window,
                   int groups, bool transposed, const Tensor& out) override {
    queue_->Enqueue(
        {.shader = Shader("convolution.comp", transposed ? "true" : "false"),
         .operands = {out, in, weight, bias},
         .integers = {groups},
         .window = window});
  }

  void AveragePool(const Tensor& in, const Window& window, bool count_padding,
                   float divisor, const Tensor& out) override {
    queue_->Enqueue({.shader = Shader("average_pool.comp"),
                     .operands = {out, in},
                     .scalars = {divisor},
                     .integers = {count_padding},
                     .window = window});
  }

  void MaxPool(const Tensor& in, const Window& window, const Tensor& out,
               const Tensor& indices) override {
    queue_->Enqueue({.shader = Shader("max_pool.comp"),
                     .operands = {out, indices, in},
                     .outputs = 2,
                     .window = window});
  }

 private:
  std::unique_ptr<Queue> queue_;
};

}  // namespace

void PrepareToFork(std::string_view device) {
  // The first shader also makes glslang's tables.
  CompileShader(Shader("copy.comp"), /*preserve_specials=*/true).IgnoreError();
  // It brings LLVM. A GPU's driver may not bear being loaded before a fork.
  if (absl::StartsWith(device, "llvmpipe"))
    dlopen("libvulkan_lvp.so", RTLD_NOW);
}

absl::StatusOr<std::unique_ptr<Device>> CreateDevice(DeviceOptions options) {
  ABSL_ASSIGN_OR_RETURN(auto queue, Queue::Create(std::move(options)));
  return std::make_unique<VulkanDevice>(std::move(queue));
}

}  // namespace opsieve::kernels::vulkan
