#include "backends/device_fallback.h"

#include <ATen/core/dispatch/Dispatcher.h>

#include <algorithm>

#include "backends/torch_values.h"

namespace opsieve {
namespace {

thread_local FallbackWatch* fallback_watch = nullptr;

// What any device must have, and what its fallback uses too.
bool MovesBytes(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{
          "aten::empty", "aten::copy_", "aten::_copy_from", "aten::resize_",
          "aten::set_", "aten::_local_scalar_dense"},
      [&](std::string_view start) { return name.starts_with(start); });
}

bool IsOn(c10::DeviceType device, const c10::IValue& value) {
  if (value.isDevice()) return value.toDevice().type() == device;
  if (value.isTensor()) {
    return value.toTensor().defined() &&
           value.toTensor().device().type() == device;
  }
  return value.isList() &&
         std::ranges::any_of(value.toListRef(), [&](const c10::IValue& item) {
           return IsOn(device, item);
         });
}

bool IsView(const c10::FunctionSchema& schema) {
  return std::ranges::any_of(schema.returns(), [](const c10::Argument& result) {
    return result.alias_info() && !result.alias_info()->isWrite();
  });
}

bool IsComposite(const c10::OperatorHandle& op) {
  using enum c10::DispatchKey;
  return op.hasKernelForDispatchKey(CompositeImplicitAutograd) ||
         op.hasKernelForDispatchKey(CompositeExplicitAutograd) ||
         op.hasKernelForDispatchKey(CompositeExplicitAutogradNonFunctional);
}

}  // namespace

FallbackWatch::FallbackWatch(c10::DeviceType device)
    : device_(device),
      callback_(at::addThreadLocalCallback(
          at::RecordFunctionCallback(
              [](const at::RecordFunction& call) {
                if (fallback_watch) fallback_watch->Enter(call);
                return std::unique_ptr<at::ObserverContext>();
              },
              [](const at::RecordFunction&, at::ObserverContext*) {
                if (fallback_watch) fallback_watch->Leave();
              })
              .needsInputs(true)
              .scopes({at::RecordScope::FUNCTION}))) {
  fallback_watch = this;
}

FallbackWatch::~FallbackWatch() {
  at::removeCallback(callback_);
  fallback_watch = nullptr;
}

FallbackWatch::Work FallbackWatch::Classify(
    const at::RecordFunction& call) const {
  if (!stack_.empty() && stack_.back() == Work::kMovesBytes)
    return Work::kMovesBytes;
  const auto is_on_device = [&](const c10::IValue& input) {
    return IsOn(device_, input);
  };
  const std::optional<c10::OperatorName> name = call.operator_name();
  if (!name || std::ranges::none_of(call.inputs(), is_on_device))
    return Work::kNone;
  const auto op = c10::Dispatcher::singleton().findSchema(*name);
  if (!op) return Work::kNone;
  if (!op->hasKernelForDispatchKey(DispatchKeyOf(device_)))
    return IsComposite(*op) ? Work::kNone : Work::kOnCpu;
  if (MovesBytes(name->name)) return Work::kMovesBytes;
  return IsView(op->schema()) ? Work::kNone : Work::kOnDevice;
}

void FallbackWatch::Enter(const at::RecordFunction& call) {
  // LibTorch's fallback starts so, also where it is registered as a kernel.
  if (!stack_.empty() && stack_.back() == Work::kOnDevice &&
      std::string_view(call.name()) == "aten::_to_cpu") {
    stack_.back() = Work::kOnCpu;
  }
  stack_.push_back(Classify(call));
}

void FallbackWatch::Leave() {
  use_.device |= stack_.back() == Work::kOnDevice;
  use_.cpu |= stack_.back() == Work::kOnCpu;
  stack_.pop_back();
}

}  // namespace opsieve
