#include "backends/torch_call.h"

#include <ATen/EmptyTensor.h>
#include <ATen/ScalarOps.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "backends/device_fallback.h"
#include "backends/saved_tensors.h"

namespace opsieve {
namespace {

void Flatten(const c10::IValue& value, std::vector<at::Tensor>& tensors) {
  if (value.isTensor()) {
    tensors.push_back(value.toTensor());
  } else if (value.isList()) {
    for (const c10::IValue& item : value.toListRef()) Flatten(item, tensors);
  } else if (value.isScalar()) {
    tensors.push_back(c10::scalar_to_tensor(value.toScalar()));
  } else {
    tensors.emplace_back();
  }
}

// Of the first result. Later ones may be state that a kernel keeps there.
bool IsOnCpu(const torch::jit::Stack& results) {
  return !results.empty() && results[0].isTensor() &&
         results[0].toTensor().defined() && results[0].toTensor().is_cpu();
}

Outcome Unsupported(std::string reason) {
  return {Outcome::Kind::kUnsupported, "", std::move(reason)};
}

}  // namespace

TorchCall::TorchCall(const Case& call, const RunOptions& options,
                     guarded_memory::Policy policy, TorchDevice* device)
    : call_(call), options_(options), policy_(policy), device_(device) {
  if (device) mirror_.emplace(device->memory());
}

Outcome TorchCall::Run() {
  const TorchOperator* op = FindTorchOperator(call_.op);
  if (op == nullptr) return Unsupported(call_.op + " is not registered");
  if (std::ranges::any_of(call_.tensors(), [](const Tensor* t) {
        return t->jagged.has_value();
      })) {
    return Unsupported("a jagged tensor");
  }
  torch::jit::Stack stack;
  stack.reserve(op->schema.parameters.size());
  for (const Parameter& parameter : op->schema.parameters) {
    if (!Push(parameter, stack)) {
      return Unsupported(
          absl::StrCat(parameter.name, " takes only ", Name(parameter.type)));
    }
  }
  for (const Input& input : inputs_) {
    if (!options_.check_inputs) break;
    snapshots_.emplace_back(input.parameter->name, *input.recipe,
                            static_cast<const std::byte*>(input.host.data()),
                            input.written);
  }
  policy_.poison = options_.poison.output;
  SetPolicy(policy_);
  auto results = std::make_shared<std::vector<at::Tensor>>(Compute(*op, stack));
  if (device_ && !inputs_.empty() && IsOnCpu(stack)) {
    return {Outcome::Kind::kBroken, "",
            "returned its result on the CPU, and not on its inputs' device"};
  }
  Outcome outcome;
  for (at::Tensor& result : *results) {
    const std::string_view alias = AliasOf(result);
    // Kernels of devices also return state, such as a generator's in uint64.
    if (device_ && !outcome.results.empty() && result.defined() &&
        !ToDType(result.scalar_type())) {
      result.reset();
    }
    result = ToHost(result);
    outcome.results.emplace_back(ToArray(result)).alias = alias;
    if (outcome.results.back().numel() > kMaxNumel ||
        (!IsSurelyValid(call_, options_) && result.defined() &&
         result.nbytes() > policy_.limit)) {
      return Unsupported("past the memory limit");
    }
  }
  outcome.memory = std::move(results);
  return outcome;
}

void TorchCall::SetPolicy(const guarded_memory::Policy& policy) {
  guarded_memory::SetPolicy(policy);
  if (device_) device_->memory().SetPolicy(policy);
}

at::Tensor TorchCall::ToDevice(const at::Tensor& host) {
  return mirror_ ? mirror_->Upload(host) : host;
}

at::Tensor TorchCall::ToHost(const at::Tensor& tensor) {
  return mirror_ ? mirror_->Download(tensor) : tensor;
}

std::vector<at::Tensor> TorchCall::Compute(const TorchOperator& op,
                                           torch::jit::Stack& stack) {
  std::optional<FallbackWatch> watch;
  if (device_) watch.emplace(device_->device().type());
  const absl::Cleanup note = [&] {
    if (watch) kernels_ = watch->use();
  };
  if (options_.backward && (call_.out.variant & kRelaysSaved) != 0) {
    RelaySavedTensors([&] { op.call(stack); });
  } else {
    op.call(stack);
  }
  std::vector<at::Tensor> results = Results(stack);
  if (options_.backward) results = Gradients(results);
  if (device_) device_->Wait();
  return results;
}

bool TorchCall::Push(const Parameter& parameter, torch::jit::Stack& stack) {
  if (device_ && parameter.type == Type::kDevice) {
    stack.emplace_back(device_->device());
    return true;
  }
  const Value* value = call_.Find(parameter.name);
  // Spares the copy that Coerce makes.
  if (const auto* recipe = std::get_if<Tensor>(value);
      recipe && parameter.type == Type::kTensor) {
    stack.emplace_back(AddInput(parameter, *recipe));
    return true;
  }
  const bool is_list = parameter.type == Type::kTensors ||
                       parameter.type == Type::kOptionalTensors;
  const std::optional<Value> coerced =
      value ? parameter.Coerce(*value) : parameter.default_value;
  if (!coerced) return false;
  // Inputs point to their recipes, which must outlive this function.
  stack.push_back(ToIValue(
      parameter.type, is_list && value ? *value : *coerced,
      [&](const Tensor& recipe) { return AddInput(parameter, recipe); }));
  return true;
}

at::Tensor TorchCall::AddInput(const Parameter& parameter,
                               const Tensor& recipe) {
  const bool is_buffer = recipe.fill.regime == Regime::kUnwritten;
  guarded_memory::Policy policy = policy_;
  if (is_buffer) policy.poison = options_.poison.output;
  policy.sparse = IsSparselyMapped(recipe);
  SetPolicy(policy);
  const auto owner = std::ranges::find_if(inputs_, [&](const Input& input) {
    return input.parameter->name == recipe.shares;
  });
  const at::Tensor host =
      Materialize(recipe, owner == inputs_.end() ? nullptr : &owner->host);
  at::Tensor tensor = ToDevice(host);
  inputs_.push_back({&parameter, &recipe, tensor, host.storage(),
                     tensor.storage().data(), parameter.written || is_buffer});
  return tensor;
}

std::vector<at::Tensor> TorchCall::Results(
    const torch::jit::Stack& stack) const {
  std::vector<at::Tensor> results;
  for (const c10::IValue& value : stack) Flatten(value, results);
  const size_t returned = results.size();
  // Buffers stand for returned results, so they go before other written inputs.
  for (const bool buffers : {true, false}) {
    for (const Input& input : inputs_) {
      if (input.written &&
          buffers == (input.recipe->fill.regime == Regime::kUnwritten) &&
          std::none_of(results.begin(), results.begin() + returned,
                       [&](const at::Tensor& result) {
                         return result.is_same(input.tensor);
                       })) {
        results.push_back(input.tensor);
      }
    }
  }
  return results;
}

std::vector<at::Tensor> TorchCall::Gradients(
    const std::vector<at::Tensor>& results) {
  std::vector<at::Tensor> outputs;
  std::vector<at::Tensor> cotangents;
  for (size_t i = 0; i < results.size(); ++i) {
    if (!results[i].defined() || !results[i].requires_grad()) continue;
    const Dims sizes(results[i].sizes().begin(), results[i].sizes().end());
    outputs.push_back(results[i]);
    cotangents.push_back(ToDevice(Materialize(
        Cotangent(i, *ToDType(results[i].scalar_type()), sizes, call_.out))));
  }
  TORCH_CHECK_NOT_IMPLEMENTED(!outputs.empty(), "no result is differentiable");
  std::vector<at::Tensor> leaves;
  for (const Input& input : inputs_) {
    if (input.recipe->requires_grad) leaves.push_back(input.tensor);
  }
  std::vector<at::Tensor> gradients = torch::autograd::grad(
      outputs, leaves, cotangents, false, false, /*allow_unused=*/true);
  for (size_t i = 0; i < leaves.size(); ++i) {
    if (!gradients[i].defined())
      gradients[i] = leaves[i].new_zeros(leaves[i].sizes());
  }
  // Which results had a gradient, as a last result.
  at::Tensor used = at::detail::empty_cpu({std::ssize(results)}, at::kBool);
  for (size_t i = 0; i < results.size(); ++i) {
    used.mutable_data_ptr<bool>()[i] =
        results[i].defined() && results[i].requires_grad();
  }
  gradients.push_back(used);
  return gradients;
}

std::string_view TorchCall::AliasOf(const at::Tensor& result) const {
  if (!result.defined() || !result.has_storage()) return "";
  for (const Input& input : inputs_) {
    if (result.is_alias_of(input.tensor)) return input.parameter->name;
  }
  return "";
}

std::optional<Damage> TorchCall::CheckInputs() {
  for (size_t i = 0; i < snapshots_.size(); ++i) {
    const Input& input = inputs_[i];
    const Dims& sizes = input.recipe->sizes;
    const Dims& strides = input.recipe->strides;
    if (input.tensor.storage().data() != input.storage ||
        !std::ranges::equal(input.tensor.sizes(), sizes) ||
        !std::ranges::equal(input.tensor.strides(), strides)) {
      if (input.written) continue;
      const std::string& name = input.parameter->name;
      return Damage{Symptom::kInputChanged,
                    "changed the sizes or strides of its input " + name, name};
    }
    ToHost(input.tensor);  // Brings its mirror up to date.
    if (std::optional<Damage> damage = std::move(snapshots_[i]).Check())
      return damage;
  }
  return std::nullopt;
}

}  // namespace opsieve
