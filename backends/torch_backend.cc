#include "backends/torch_backend.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/DefaultDtype.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/util/Logging.h>
#include <sys/mman.h>
#include <torch/version.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "backends/guarded_memory.h"
#include "backends/python_host.h"
#include "backends/torch_call.h"
#include "backends/torch_cuda.h"

namespace opsieve {
namespace {

// An absurd size should fail at once, and not after gigabytes of work.
constexpr size_t kExtremeCaseMemory = size_t{32} << 20;

// Any call may be the first to need a kernel, which CUDA then loads from a
// library of hundreds of megabytes, or compiles.
constexpr int kGraceSeconds = 1;
constexpr int kCudaGraceSeconds = 20;

class GuardedAllocator : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* data = bytes == 0 ? nullptr : guarded_memory::Allocate(bytes);
    TORCH_CHECK_WITH(OutOfMemoryError, bytes == 0 || data != nullptr,
                     "past the memory limit");
    return {data, data, &guarded_memory::Free, c10::Device(c10::kCPU)};
  }
  // oneDNN allocates through this.
  c10::DeleterFnPtr raw_deleter() const override {
    return &guarded_memory::Free;
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
};

class SilentWarnings : public c10::WarningHandler {
  void process(const c10::Warning&) override {}
};

Outcome Raised(Outcome::Kind kind, std::string_view type,
               std::string_view message) {
  if (absl::StrContains(message, "INTERNAL ASSERT FAILED"))
    kind = Outcome::Kind::kBroken;
  return {kind, std::string(type), std::string(message)};
}

template <typename Error>
bool Is(const std::exception& error) {
  return dynamic_cast<const Error*>(&error) != nullptr;
}

// Names the exception as PyTorch's Python bindings would.
Outcome Raised(const std::exception& error) {
  using enum Outcome::Kind;
  if (Is<c10::OutOfMemoryError>(error) || Is<std::bad_alloc>(error) ||
      Is<std::length_error>(error)) {
    return Raised(kUnsupported, "MemoryError", "past the memory limit");
  }
  const auto* torch_error = dynamic_cast<const c10::Error*>(&error);
  if (torch_error == nullptr && ThePythonHost() != nullptr) {
    const auto [type, message] = ThePythonHost()->CurrentError();
    return Raised(type == "MemoryError" ? kUnsupported : kRefused, type,
                  message);
  }
  return Raised(
      kRefused,
      Is<c10::IndexError>(error)            ? "IndexError"
      : Is<c10::ValueError>(error)          ? "ValueError"
      : Is<c10::TypeError>(error)           ? "TypeError"
      : Is<c10::NotImplementedError>(error) ? "NotImplementedError"
                                            : "RuntimeError",
      torch_error ? torch_error->what_without_backtrace() : error.what());
}

Outcome Caught(absl::FunctionRef<Outcome()> run) {
  try {
    return run();
  } catch (const std::exception& error) {
    return Raised(error);
  } catch (...) {
    return Raised(Outcome::Kind::kBroken, "",
                  "threw something that is no exception");
  }
}

// What a kernel that spoils the device's context has done, for this case.
Outcome Poisoned(const Case& call, const RunOptions& options,
                 const std::string& error) {
  // An assert is how a kernel refuses values that the host never sees.
  const bool refused = call.expect.kind == Expect::kError ||
                       (!IsSurelyValid(call, options) &&
                        absl::StrContainsIgnoreCase(error, "assert"));
  return {.kind = refused ? Outcome::Kind::kRefused : Outcome::Kind::kBroken,
          .error_type = "RuntimeError",
          .message = error,
          .ends_worker = true};
}

// LLVM's and Intel's OpenMP keep a file in /dev/shm for each process, until an
// orderly exit that no worker makes. A stale one slows their start.
void ForgetOpenMpFile() {
  shm_unlink(
      absl::StrCat("/__KMP_REGISTERED_LIB_", getpid(), "_", getuid()).c_str());
}

class TorchBackend : public Backend {
 public:
  // `device` is null for the CPU.
  explicit TorchBackend(std::unique_ptr<TorchDevice> device)
      : device_(std::move(device)) {
    static absl::NoDestructor<GuardedAllocator> allocator;
    static absl::NoDestructor<SilentWarnings> warnings;
    c10::SetCPUAllocator(allocator.get(), UINT8_MAX);
    c10::WarningUtils::set_warning_handler(warnings.get());
    // Walking the stack for each refusal would cost more than most calls.
    c10::SetStackTraceFetcher([] { return std::string(); });
    // Idle threads that spin would take the other workers' cores.
    setenv("OMP_WAIT_POLICY", "passive", 0);
    ForgetOpenMpFile();
    at::set_num_threads(1);
    at::init_num_threads();
    ForgetOpenMpFile();
  }

  std::string Description() const override {
    return absl::StrCat(
        "LibTorch ", TORCH_VERSION, ", ",
        device_ ? device_->description() : at::get_cpu_capability());
  }

  Outcome Run(const Case& call, const RunOptions& options) override {
    Configure(call, options);
    guarded_memory::Policy policy = {options.poison.input, options.guard_pages};
    if (!IsSurelyValid(call, options))
      policy.limit = kExtremeCaseMemory + InputBytes(call);
    TorchCall torch_call(call, options, policy, device_.get());
    Outcome outcome = Caught([&] { return torch_call.Run(); });
    if (device_ && !outcome.returned()) {
      if (const auto error = device_->LastingError())
        return Poisoned(call, options, *error);
    }
    outcome.kernels = torch_call.kernels();
    const Outcome inspected =
        Caught([&] { return Outcome{.damage = Inspect(torch_call)}; });
    guarded_memory::SetPolicy({});
    if (!inspected.returned())
      return Poisoned(call, options, inspected.message);
    outcome.damage = inspected.damage;
    return outcome;
  }

 private:
  std::optional<Damage> Inspect(TorchCall& torch_call) {
    std::optional<Damage> damage = torch_call.CheckInputs();
    for (const std::optional<std::string>& overrun :
         {guarded_memory::TakeDamage(),
          device_ ? device_->memory().TakeDamage() : std::nullopt}) {
      if (overrun) damage = {Symptom::kStrayWrite, *overrun};
    }
    return damage;
  }

  static size_t InputBytes(const Case& call) {
    size_t bytes = 0;
    for (const Tensor* tensor : call.tensors())
      bytes += 16 * tensor->numel() * Info(tensor->dtype).bytes;
    return bytes;
  }

  void Configure(const Case& call, const RunOptions& options) {
    const c10::ScalarType dtype =
        options.wide_default ? at::kDouble : at::kFloat;
    if (c10::get_default_dtype_as_scalartype() != dtype) {
      c10::set_default_dtype(c10::scalarTypeToTypeMeta(dtype));
    }
    if (at::get_num_threads() != options.threads)
      at::set_num_threads(options.threads);
    const TorchOperator* op = FindTorchOperator(call.op);
    if (call.seed != 0 || (op && op->is_random)) {
      at::Generator(at::detail::getDefaultCPUGenerator())
          .set_current_seed(call.seed);
      if (device_) device_->Seed(call.seed);
    }
  }

  const std::unique_ptr<TorchDevice> device_;
};

BackendInfo InfoOf(std::string name, c10::DeviceType type) {
  return {.name = std::move(name),
          .uses_dispatcher = true,
          .has_views = true,
          .implements = [type](std::string_view op) {
            const TorchOperator* found = FindTorchOperator(op);
            return found && found->runs_on(type);
          }};
}

}  // namespace

std::string_view LibTorchVersion() { return TORCH_VERSION; }

BackendInfo CpuBackendInfo() {
  BackendInfo info = InfoOf(std::string(kReferenceBackend), c10::kCPU);
  info.start = [](const BackendOptions&) {
    return std::make_unique<TorchBackend>(nullptr);
  };
  return info;
}

std::vector<std::string> TorchDeviceNames() {
  std::vector<std::string> names;
  for (int i = 0; i < c10::COMPILE_TIME_MAX_DEVICE_TYPES; ++i) {
    const auto type = static_cast<c10::DeviceType>(i);
    const bool has_no_memory = type == c10::kMeta || type == c10::kLazy;
    if (type == c10::kCUDA || (c10::impl::hasDeviceGuardImpl(type) &&
                               type != c10::kCPU && !has_no_memory)) {
      names.push_back(c10::DeviceTypeName(type, /*lower_case=*/true));
    }
  }
  return names;
}

absl::StatusOr<BackendInfo> TorchDeviceInfo(const std::string& name) {
  const c10::DeviceType type = c10::Device(name).type();
  BackendInfo info = InfoOf(name, type);
  info.on_device = info.slow_to_start = true;
  info.grace_seconds = kGraceSeconds;
  if (type == c10::kCUDA) {
    OPSIEVE_RETURN_IF_ERROR(torch_cuda::Load());
    info.grace_seconds = kCudaGraceSeconds;
    info.precision = torch_cuda::PrecisionOf;
  }
  info.start = [type](const BackendOptions& options)
      -> absl::StatusOr<std::unique_ptr<Backend>> {
    OPSIEVE_ASSIGN_OR_RETURN(auto device,
                             TorchDevice::Start(type, options.device));
    return std::make_unique<TorchBackend>(std::move(device));
  };
  return info;
}

}  // namespace opsieve
