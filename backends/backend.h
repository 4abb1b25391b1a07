// Something that runs cases.

#ifndef OPSIEVE_BACKENDS_BACKEND_H_
#define OPSIEVE_BACKENDS_BACKEND_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/case.h"
#include "core/domain.h"
#include "core/failure.h"
#include "core/status.h"
#include "opsieve/version.h"

namespace opsieve {

// One result of a call, in host memory that its `Outcome` keeps alive.
struct Array {
  int64_t numel() const { return Product(sizes); }

  DType dtype = DType::kFloat32;
  Dims sizes;
  Dims strides;
  const std::byte* data = nullptr;
  int64_t storage_bytes = 0;
  // The argument whose storage it uses, if any.
  std::string alias;
};

// Memory that a call changed and should not have.
struct Damage {
  Symptom symptom = Symptom::kStrayWrite;
  std::string message;
  std::string argument;
};

// Whose kernels did the work of a call on a LibTorch device. A view takes none.
struct KernelUse {
  bool device = false;
  bool cpu = false;  // By a fallback.
};

struct Outcome {
  enum class Kind : uint8_t {
    kReturned,
    kRefused,      // A clean error.
    kUnsupported,  // Beyond what the back end claims, or the memory limit.
    kBroken,       // An internal assert, a validation error or a lost device.
  };

  bool returned() const { return kind == Kind::kReturned; }

  Kind kind = Kind::kReturned;
  std::string error_type;  // By its Python name.
  std::string message;
  // What it returned, lists flattened, and then other arguments that it writes.
  absl::InlinedVector<Array, 1> results;
  std::optional<Damage> damage;
  std::shared_ptr<const void> memory;
  KernelUse kernels;
  // The device is of no further use to this process.
  bool ends_worker = false;
};

// The output gradient that backward passes start from.
Tensor Cotangent(size_t output, DType dtype, const Dims& sizes, const Out& out);

// How far a back end's arithmetic may be from IEEE's, by its own specification.
struct Precision {
  double relative = 0;
  double absolute = 0;
  bool flushes_subnormals = false;
  // Units in the last place of the type that it computes in.
  double ulps = 0;
  // Partial results may be rounded to the result's dtype.
  bool narrow_intermediates = false;
  // A cast, as of a scalar to the result's dtype, gives either neighbour.
  bool rounds_either_way = false;
  // It promises nothing where an input or the true result is NaN or infinite.
  bool finite_only = false;
  // Adds to `absolute` for a float16 result.
  double half_absolute = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  // The device, for people.
  virtual std::string Description() const = 0;
  // `call` names the kernel's own operator and arguments.
  virtual Outcome Run(const Case& call, const RunOptions& options) = 0;
};

class Choices;
class Coverage;

struct BackendOptions {
  std::string device;
  bool validate = false;
  // Called with true before slow set-up that is no hang, and with false after.
  std::function<void(bool)> on_setup;
  // Takes the blocks that kernels reach. Null unless the run is steered by
  // them.
  Coverage* coverage = nullptr;
};

// What is known of a back end without starting it.
struct BackendInfo {
  std::string name;
  // It calls whatever LibTorch's dispatcher has: custom operators, out= forms,
  // views and autograd.
  bool uses_dispatcher = false;
  // It does so on a device other than the CPU, which LibTorch knows by `name`.
  bool on_device = false;
  // A new worker costs seconds, so restarts are rationed.
  bool slow_to_start = false;
  // What any call may spend on loading or compiling kernels, and not hang.
  int grace_seconds = 0;
  // Its results say which argument they alias.
  bool has_views = false;
  // The properties that say nothing about it. Most back ends compute values,
  // which leaves `meta` to those that do not.
  Properties lacks = {Property::kMeta};
  std::function<bool(std::string_view op)> implements;
  DTypes dtypes = DTypes::All();
  bool placed = false;  // As in `Domain`.
  // Keeps an operator's cases to what the back end claims. May be null.
  std::function<absl::Status(std::string_view op, Domain&)> narrow;
  // Fits a generated case to claims that no domain can state, such as tensors
  // that are placed alike. False passes the case over. May be null.
  std::function<bool(Case&, Choices&)> fit;
  // Null if its arithmetic is IEEE's.
  std::function<Precision(std::string_view op)> precision;
  // Does once, in the supervisor, what each worker would have to. It gets the
  // `Description`, and must start no thread and no device. May be null.
  std::function<void(std::string_view device)> prepare;
  // Called in worker processes only.
  std::function<absl::StatusOr<std::unique_ptr<Backend>>(const BackendOptions&)>
      start;
};

inline constexpr std::string_view kReferenceBackend = "cpu";

// A plug-in calls this as it is loaded.
void RegisterBackend(BackendInfo backend);

absl::StatusOr<const BackendInfo*> FindBackend(std::string_view name);
// In the order in which they were registered.
std::vector<std::string> BackendNames();

}  // namespace opsieve

#endif  // OPSIEVE_BACKENDS_BACKEND_H_
