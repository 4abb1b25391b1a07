// Random and unwritten results, from algorithms that are not ATen's. Each
// kernel takes what it may get wrong as a template argument.

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <tuple>

namespace {

enum Fault : uint8_t {
  kNone,
  kRange,
  kSkew,
  kSeed,
  kMean,
  kSpread,
  kChance,
  kScale,
  kStrides,
  kStorage,
};

using Engine = std::mt19937_64;

// Floats from `draw`, with an engine that PyTorch's generator seeds.
template <Fault kFault, typename Draw>
at::Tensor Drawn(at::IntArrayRef size, Draw draw) {
  auto* source =
      at::detail::getDefaultCPUGenerator().get<at::CPUGeneratorImpl>();
  // NOLINTNEXTLINE(bugprone-random-generator-seed): that is the fault.
  Engine engine(kFault == kSeed ? 1 : source->random64());
  const at::Tensor result = at::empty(size, at::kFloat);
  std::generate_n(result.mutable_data_ptr<float>(), result.numel(),
                  [&] { return static_cast<float>(draw(engine)); });
  return result;
}

template <Fault kFault>
at::Tensor Rand(at::IntArrayRef size) {
  return Drawn<kFault>(size, [](Engine& engine) {
    const double unit = static_cast<double>(engine() >> 40) / (1 << 24);
    return kFault == kSkew ? std::pow(unit, 1.25) : unit;
  });
}

template <Fault kFault>
at::Tensor Randint(int64_t high, at::IntArrayRef size) {
  TORCH_CHECK(high > 0, "the range is empty");
  return Drawn<kFault>(size, std::uniform_int_distribution<int64_t>(
                                 0, kFault == kRange ? high : high - 1));
}

template <Fault kFault>
at::Tensor Randn(at::IntArrayRef size) {
  return Drawn<kFault>(size,
                       std::normal_distribution(kFault == kMean ? 0.2 : 0,
                                                kFault == kSpread ? 1.3 : 1));
}

template <Fault kFault>
std::tuple<at::Tensor, at::Tensor> Dropout(const at::Tensor& input, double p) {
  TORCH_CHECK(0 <= p && p <= 1, "p is no probability");
  const at::Tensor mask =
      Drawn<kFault>(input.sizes(), std::bernoulli_distribution(
                                       kFault == kChance ? 1 - p * p : 1 - p))
          .to(at::kBool);
  const at::Tensor scaled = kFault == kScale ? input : input.div(1 - p);
  return {scaled.masked_fill(mask.logical_not(), 0), mask};
}

template <Fault kFault>
at::Tensor EmptyStrided(at::IntArrayRef size, at::IntArrayRef stride) {
  TORCH_CHECK(size.size() == stride.size(), "each size needs a stride");
  at::Tensor dense = at::empty(size, at::kFloat);
  if (kFault == kStrides) return dense;
  // Shape inference does the sums, and refuses those that overflow.
  const auto bytes = at::empty({0}, at::TensorOptions(at::kMeta))
                         .new_empty_strided(size, stride)
                         .storage()
                         .nbytes();
  const auto extent = static_cast<int64_t>(bytes / sizeof(float));
  return at::empty({extent + (kFault == kStorage)}, at::kFloat)
      .as_strided(size, stride);
}

}  // namespace

TORCH_LIBRARY(random_ops, m) {
  m.def("rand", Rand<kNone>);
  m.def("rand_skewed", Rand<kSkew>);
  m.def("rand_unseeded", Rand<kSeed>);
  m.def("randint", Randint<kNone>);
  m.def("randint_inclusive", Randint<kRange>);
  m.def("randn", Randn<kNone>);
  m.def("randn_shifted", Randn<kMean>);
  m.def("randn_wide", Randn<kSpread>);
  m.def("dropout", Dropout<kNone>);
  m.def("dropout_too_rare", Dropout<kChance>);
  m.def("dropout_unscaled", Dropout<kScale>);
  m.def("empty_strided", EmptyStrided<kNone>);
  m.def("empty_contiguous", EmptyStrided<kStrides>);
  m.def("empty_oversized", EmptyStrided<kStorage>);
}
