// Layer, RMS, group and batch normalisation.

#include <cmath>

#include "generators/ops/reducing.h"

namespace opsieve {
namespace {

const Rule kNoNormalizedDims("normalized_shape_empty", "RuntimeError",
                             "normalized_shape to be at least 1-dimensional");
const Rule kNormalizedShape("normalized_shape_differs", "RuntimeError",
                            "Given normalized_shape=.*expected input with");
const Rule kAffineSizes(
    "norm_parameter_sizes_differ", "RuntimeError",
    "Expected (weight|bias) to be (of same shape|a vector)");
const Rule kGroupsDivide("norm_groups_do_not_divide", "RuntimeError",
                         "to be divisible by num_groups");
const Rule kGroupNormSizes("group_norm_sizes_differ", "RuntimeError",
                           R"(numel\(\) == N \* C \* HxW)");
const Rule kNoChannelDim("batch_norm_without_channels", "IndexError",
                         "Dimension out of range");
const Rule kEmptyBatch("training_on_empty_batch", "RuntimeError",
                       "must have at least one element", Binds::kLibTorch);

// Half-precision inputs may come with float32 parameters.
DType ParameterDType(Gen& g) {
  const DTypes allowed = g.domain().For("weight").dtypes;
  const bool may_mix = kHalves.contains(g.dtype()) &&
                       (allowed.empty() || allowed.contains(DType::kFloat32));
  return may_mix && g.Flip("mixed precision", 0.3) ? DType::kFloat32
                                                   : g.dtype();
}

void Parameter(Gen& g, std::string_view name, Dims sizes, DType dtype,
               bool checked = true) {
  if (!g.Given(name, 0.7)) {
    g.Set(name, None());
    return;
  }
  if (checked && !sizes.empty() && g.Breaks(kAffineSizes)) ++sizes.back();
  g.Input(name, sizes, {.dtype = dtype});
}

void Affine(Gen& g, const Dims& sizes, DType dtype, bool checked = true) {
  for (const char* name : {"weight", "bias"})
    Parameter(g, name, sizes, dtype, checked);
}

void Eps(Gen& g) {
  g.Set("eps", g.OneOf("eps", {1e-5, 1e-3, 0.01, 0.5, 0.6, 1e-12, 0.0, -0.5}));
}

// Sets "input" and the sizes of its last dims, which it returns.
Dims NormalizedShape(Gen& g) {
  const Dims sizes = g.Shape("input", {.min_rank = 1});
  g.Input("input", sizes);
  if (const auto* pin = g.Pinned<Dims>("normalized_shape")) {
    if (pin->size() > sizes.size()) g.Reject();
    Dims fitted = sizes;
    fitted.resize(sizes.size() - std::min(sizes.size(), pin->size()));
    fitted.insert(fitted.end(), pin->begin(), pin->end());
    g.Input("input", fitted);
    return g.Set("normalized_shape", *pin);
  }
  Dims last(sizes.end() - g.Int("normalized dims", 1, std::ssize(sizes), 1),
            sizes.end());
  if (g.Breaks(kNormalizedShape)) ++last.front();
  return g.Set("normalized_shape", g.Breaks(kNoNormalizedDims) ? Dims() : last);
}

void LayerNorm(Gen& g) {
  const Dims sizes = NormalizedShape(g);
  Affine(g, sizes, ParameterDType(g));
  Eps(g);
}

void RmsNorm(Gen& g) {
  Parameter(g, "weight", NormalizedShape(g), g.dtype());
  // The default depends on the dtype, so only float64 shares the reference's.
  if (g.dtype() != Widest(g.dtype()) || g.Given("eps", 0.7)) Eps(g);
}

// A batch, channels, and any number of further dims.
Dims Activations(Gen& g, int64_t batch, int64_t channels, int64_t min_size) {
  Dims sizes = g.Shape("spatial", {.max_rank = 3, .min_size = min_size});
  sizes.insert(sizes.begin(), {batch, channels});
  return sizes;
}

void NativeGroupNorm(Gen& g) {
  const int64_t groups = g.Size("group", 1);
  const int64_t channels = groups * g.Size("channels per group", 1);
  const Dims sizes = Activations(g, g.Size("N"), channels, 1);
  const int64_t area = Product(DimsView(sizes).subspan(2));
  g.Input("input", sizes);
  Affine(g, {channels}, ParameterDType(g));
  g.Set("N", sizes[0]);
  g.Set("C", channels);
  g.Set("HxW", sizes[0] > 0 && g.Breaks(kGroupNormSizes) ? area + 1 : area);
  g.Set("group", g.Breaks(kGroupsDivide) ? channels + 1 : groups);
  Eps(g);
}

// What an overload of batch norm does with running statistics.
enum class Running { kAbsent, kRead, kReturned, kUpdated };

std::function<void(Gen&)> BatchNorm(Running running) {
  return [running](Gen& g) {
    const bool training = running == Running::kAbsent ||
                          (running != Running::kRead && g.Flip("training"));
    const int64_t channels = g.Size("channels", 1);
    Dims sizes = Activations(g, g.Size("batch", training), channels, training);
    // One value per channel has no unbiased variance.
    if (training && Product(sizes) == channels) sizes[0] = 2;
    if (training && g.Breaks(kEmptyBatch)) sizes[0] = 0;
    if (training && g.Breaks(kNoChannelDim)) sizes = {channels};
    g.Input("input", sizes);
    const DType dtype = ParameterDType(g);
    // Only the public batch_norm checks sizes.
    Affine(g, {channels}, dtype, /*checked=*/false);
    if (running != Running::kAbsent) {
      TensorSpec spec = {.dtype = dtype,
                         .mutated = running == Running::kUpdated};
      g.Input("running_mean", {channels}, spec);
      spec.range = {0, 10};
      g.Input("running_var", {channels}, spec);
    }
    if (running != Running::kRead) g.Set("training", training);
    g.Set("momentum", g.OneOf("momentum", {0.1, 0.0, 0.5, 1.0, -1.0, -1.2}));
    Eps(g);
  };
}

// A view of the input in which some dims hold the values that are normalised
// together.
struct Grouping {
  Dims view;
  Dims dims;
  Dims parameter;  // The sizes that make a weight broadcast to the view.
};

Grouping ByLayer(const Case& c) {
  Grouping grouping = {.view = c.tensor("input").sizes,
                       .parameter = c.Get("normalized_shape", Dims())};
  for (int64_t d = -std::ssize(grouping.parameter); d < 0; ++d)
    grouping.dims.push_back(d);
  return grouping;
}

Grouping ByGroup(const Case& c) {
  const Dims& sizes = c.tensor("input").sizes;
  const auto groups = c.Get<int64_t>("group", 1);
  return {{sizes[0], groups, sizes[1] / groups, c.Get<int64_t>("HxW", 1)},
          {-2, -1},
          {groups, -1, 1}};
}

Grouping ByChannel(const Case& c) {
  const Dims& sizes = c.tensor("input").sizes;
  return {{sizes[0], sizes[1], Product(DimsView(sizes).subspan(2))},
          {-3, -1},
          {-1, 1}};
}

double GroupSize(const Grouping& grouping) {
  int64_t size = 1;
  for (const int64_t d : grouping.dims) size *= grouping.view.end()[d];
  return static_cast<double>(size);
}

bool UsesRunningStatistics(const Case& c) {
  return c.Find("running_mean") != nullptr && !c.Get("training", false);
}

// The results are the output, the mean, the reciprocal of the deviation, and
// the new running mean and variance.
Formula NormScale(const ScaleInputs& in, const Grouping& grouping) {
  const auto parameter = [&](const char* name, double absent = 0) -> Formula {
    if (in.c.Find<Tensor>(name) == nullptr) return absent;
    return Call("reshape", {Abs(Arg(name)), grouping.parameter});
  };
  const Formula x = Call("reshape", {Arg("input"), grouping.view});
  Formula largest = Call("amax", {Abs(x), grouping.dims, true});
  const Formula variance = Call("var.dim", {x, grouping.dims, false, true});
  // The least that rounding can make of the deviation.
  const Formula least = Call(
      "relu", {Sqrt(variance) - largest * ((8 + 2 * in.terms) * in.roundoff)});
  Formula divisor = least * least;
  if (UsesRunningStatistics(in.c)) {
    largest = Abs(x) + parameter("running_mean");
    divisor = parameter("running_var");
  }
  const Formula gain =
      Call("rsqrt", {Call("relu", {divisor + in.c.Get("eps", 0.0)})});
  const double momentum = std::abs(in.c.Get("momentum", 0.0));
  const Formula scales[] = {
      Call("expand_as",
           {largest * gain * parameter("weight", 1) + parameter("bias"), x}),
      largest, gain + largest * gain * gain,
      (largest + parameter("running_mean")) * (1 + momentum),
      (VarianceScale(in, variance, largest) * 2.0 + parameter("running_var")) *
          (1 + momentum)};
  // An infinite gain stays so, whatever multiplies it.
  const Formula scale =
      Call("nan_to_num", {scales[in.output], HUGE_VAL, HUGE_VAL});
  return Call("reshape_as", {scale, Result(in.output)});
}

Semantics Normalized(Grouping (*group)(const Case&), Slicings slicings) {
  Semantics semantics = {
      .accuracy = Smooth(
          2, [=](const ScaleInputs& in) { return NormScale(in, group(in.c)); },
          [=](const Case& c) {
            return UsesRunningStatistics(c) ? 1 : GroupSize(group(c));
          }),
      .slicings = std::move(slicings)};
  semantics.accuracy.combines_infinities = true;
  semantics.compare = [=](const Case& c, size_t output) {
    if (output == 0) return Compare::kValues;
    // Devices differ on what evaluation saves for the backward pass.
    if (UsesRunningStatistics(c))
      return output < 3 ? Compare::kNothing : Compare::kValues;
    return GroupSize(group(c)) == 0 ? Compare::kShape : Compare::kValues;
  };
  return semantics;
}

std::vector<Slicing> AcrossLayers(const Case& c) {
  const int64_t normalized = std::ssize(c.Get("normalized_shape", Dims()));
  return Batched({"input"}, normalized + 1)(c);
}

std::vector<Slicing> AcrossChannels(const Case&) {
  return {{{{"input", 1},
            {"weight", 0},
            {"bias", 0},
            {"running_mean", 0},
            {"running_var", 0}},
           1}};
}

const Family kNormalizationFamily([] {
  const Semantics layer = Normalized(ByLayer, AcrossLayers);
  Define("native_layer_norm", kFloats, LayerNorm, layer);
  Define("layer_norm", kFloats, LayerNorm, layer);
  Semantics rms = layer;
  // No mean is subtracted, so nothing cancels.
  rms.accuracy.magnitude = nullptr;
  Define("rms_norm", kInexact, RmsNorm, rms);
  Define("native_group_norm", kFloats, NativeGroupNorm,
         Normalized(ByGroup, nullptr));

  const auto batch_norm = [](const std::string& suffix, Running running) {
    Define("_native_batch_norm_legit" + suffix, kFloats, BatchNorm(running),
           Normalized(ByChannel, AcrossChannels));
  };
  batch_norm("", Running::kUpdated);
  batch_norm(".no_stats", Running::kAbsent);
  batch_norm("_functional", Running::kReturned);
  batch_norm("_no_training", Running::kRead);
});

}  // namespace
}  // namespace opsieve
