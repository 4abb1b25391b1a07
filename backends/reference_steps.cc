#include "backends/reference_steps.h"

#include <ATen/core/dispatch/Dispatcher.h>

#include <algorithm>
#include <bit>

#include "absl/base/no_destructor.h"
#include "absl/strings/strip.h"
#include "backends/torch_values.h"
#include "core/random.h"

namespace opsieve {
namespace {

// The one key above all others that C++ code can give a mode of its own.
constexpr c10::DispatchKey kMode = c10::DispatchKey::TESTING_ONLY_GenericMode;

// These only move values about. One that is missing here counts as arithmetic,
// which loosens the estimate a little.
constexpr std::string_view kMovers[] = {"cat",         "clone",
                                        "concat",      "copy_",
                                        "flip",        "gather",
                                        "index",       "index_copy_",
                                        "index_put_",  "index_select",
                                        "embedding",   "neg",
                                        "repeat",      "repeat_interleave",
                                        "roll",        "stack",
                                        "where",       "type_as",
                                        "masked_fill", "zero_"};

// These are as precise near zero as anywhere, however a kernel computes them.
constexpr std::string_view kPlainArithmetic[] = {
    "abs",        "add",  "div",   "exp",  "mul",    "pow",
    "reciprocal", "relu", "rsqrt", "sqrt", "square", "sub"};

thread_local StepWatch* watch = nullptr;

bool IsWide(const at::Tensor& tensor) {
  return tensor.defined() && tensor.layout() == c10::kStrided &&
         c10::toRealValueType(tensor.scalar_type()) == at::kDouble;
}

at::Tensor Packed(const at::Tensor& tensor) {
  return tensor.clone(c10::MemoryFormat::Contiguous);
}

std::span<double> PartsOf(const at::Tensor& packed) {
  return {static_cast<double*>(packed.data_ptr()),
          packed.nbytes() / sizeof(double)};
}

void Observe(const at::Tensor& tensor) {
  Steps& steps = watch->steps;
  const at::Tensor packed = Packed(tensor);
  for (const double x : PartsOf(packed)) {
    steps.non_finite |= !std::isfinite(x);
    if (std::isfinite(x)) steps.largest = std::max(steps.largest, std::abs(x));
    if (x != 0) steps.smallest = std::fmin(steps.smallest, std::abs(x));
  }
}

// From -1 to 1. Errors that all go one way add up, and so do those of equal
// values, which round alike.
double Direction(double x, size_t position, uint64_t salt) {
  const int draw = watch->jitter->draw;
  if (draw < 4) return (draw % 2 == 0 ? 1 : -1) * (draw < 2 && x < 0 ? -1 : 1);
  const uint64_t bits = Mix(
      Mix(salt, draw), draw % 2 == 0 ? std::bit_cast<uint64_t>(x) : position);
  const double sign = bits % 2 == 0 ? 1 : -1;
  // Some take part of a step, since a whole one may be a period.
  return draw % 8 < 6 ? sign : sign * UnitInterval(bits);
}

// A copy in which each `x` has moved by up to `error(|x|, position)`.
template <typename Error>
at::Tensor Moved(const at::Tensor& tensor, uint64_t salt, const Error& error) {
  at::Tensor moved = Packed(tensor);
  const std::span<double> parts = PartsOf(moved);
  for (size_t i = 0; i < parts.size(); ++i) {
    double& x = parts[i];
    if (std::isfinite(x))
      x += watch->jitter->scale * Direction(x, i, salt) * error(std::abs(x), i);
  }
  return moved;
}

double RoundingError(double size) {
  const Jitter& jitter = *watch->jitter;
  return size < jitter.tiny ? std::min(size, jitter.underflow)
                            : size * jitter.roundoff;
}

// An operand of a sum of `terms`, which may have been rounded first.
at::Tensor MovedOperand(const at::Tensor& tensor, uint64_t salt, double terms) {
  const double share =
      std::min((4 + 2 * terms) * watch->jitter->sum_roundoff, 0.25);
  return Moved(tensor, salt, [&](double size, size_t) {
    return RoundingError(size) + share * size;
  });
}

bool IsWritten(const c10::Argument& argument) {
  return argument.alias_info() && argument.alias_info()->isWrite();
}

// One ATen call of a reference.
class Step {
 public:
  Step(const c10::OperatorHandle& op, torch::jit::Stack& stack)
      : op_(op), schema_(op.schema()), stack_(stack) {}

  void Run() {
    Widen();
    if (watch == nullptr || !Computes()) return op_.callBoxed(stack_);
    number_ = watch->calls++;
    TakeOperands();
    op_.callBoxed(stack_);
    const size_t count = schema_.returns().size();
    for (size_t i = 0; i < count; ++i) {
      c10::IValue& result = torch::jit::peek(stack_, i, count);
      if (result.isTensor()) TakeResult(schema_.returns()[i], result);
    }
  }

 private:
  c10::IValue& ArgumentAt(size_t i) {
    return torch::jit::peek(stack_, i, schema_.arguments().size());
  }

  static c10::ScalarType Wider(c10::ScalarType type) {
    const std::optional<DType> dtype = ToDType(type);
    if (!dtype || Widest(*dtype) == *dtype) return type;
    if (watch != nullptr) watch->steps.casts.insert(*dtype);
    return ToScalarType(Widest(*dtype));
  }

  void Widen() {
    TORCH_CHECK(schema_.name() != "aten::view" ||
                    schema_.overload_name() != "dtype" ||
                    !IsWide(ArgumentAt(0).toTensor()),
                "it reads the bits of a floating-point value");
    for (size_t i = 0; i < schema_.arguments().size(); ++i) {
      const c10::Argument& argument = schema_.arguments()[i];
      const c10::Type* type = argument.real_type().get();
      if (type->kind() == c10::TypeKind::OptionalType)
        type = type->containedType(0).get();
      c10::IValue& value = ArgumentAt(i);
      if (type->kind() == c10::TypeKind::ScalarTypeType && value.isInt()) {
        value = Wider(value.toScalarType());
      } else if (value.isTensor() && value.toTensor().defined() &&
                 !IsWritten(argument)) {
        // A constant that the reference made beforehand.
        const c10::ScalarType own = value.toTensor().scalar_type();
        if (Wider(own) != own) value = value.toTensor().to(Wider(own));
      }
    }
  }

  // Without "aten::".
  std::string_view Name() const {
    return std::string_view(schema_.name()).substr(6);
  }

  bool Computes() {
    const auto is_view = [](const c10::Argument& argument) {
      return argument.alias_info() && !argument.alias_info()->isWrite();
    };
    const std::string_view name = Name();
    return !schema_.arguments().empty() &&
           (ArgumentAt(0).isTensor() || ArgumentAt(0).isTensorList() ||
            name == "einsum" || name == "pow") &&
           !name.starts_with("empty") && !name.starts_with("new_empty") &&
           !name.starts_with("resize") &&
           std::ranges::none_of(schema_.arguments(), is_view) &&
           !std::ranges::contains(kMovers, name);
  }

  void TakeOperands() {
    for (size_t i = 0; i < schema_.arguments().size(); ++i) {
      c10::IValue& value = ArgumentAt(i);
      if (value.isTensor()) {
        const at::Tensor moved = Operand(value.toTensor(), i);
        if (!IsWritten(schema_.arguments()[i])) value = moved;
      } else if (value.isTensorList() && !IsWritten(schema_.arguments()[i])) {
        std::vector<at::Tensor> list = value.toTensorVector();
        for (at::Tensor& item : list) item = Operand(item, operands_.size());
        value = list;
      }
    }
  }

  at::Tensor Operand(const at::Tensor& tensor, size_t position) {
    if (!IsWide(tensor)) return tensor;
    if (op_.hasTag(at::Tag::pointwise)) {
      operands_.push_back(watch->jitter ? Packed(tensor) : tensor);
      return tensor;
    }
    operands_.push_back(tensor);
    if (!watch->jitter) return tensor;
    const std::span<const double> terms = watch->jitter->terms;
    return MovedOperand(tensor, Mix(number_, position),
                        number_ < terms.size() ? terms[number_] : 1);
  }

  void NoteTerms(const at::Tensor& result) const {
    std::vector<double>& terms = watch->steps.terms;
    terms.resize(watch->calls, 1);
    for (const at::Tensor& operand : operands_) {
      int64_t most = operand.numel() / std::max<int64_t>(result.numel(), 1);
      for (const int64_t size : operand.sizes()) most = std::max(most, size);
      terms[number_] = std::max(terms[number_], static_cast<double>(most));
    }
  }

  void TakeResult(const c10::Argument& declared, c10::IValue& value) {
    const at::Tensor result = value.toTensor();
    if (!watch->jitter) NoteTerms(result);
    if (!IsWide(result)) return;
    if (!watch->jitter) return Observe(result);
    // Activations are often made of terms as large as their input: 1 + erf(x).
    constexpr double kSaturated = 16;
    const bool is_function =
        op_.hasTag(at::Tag::pointwise) &&
        !std::ranges::contains(kPlainArithmetic,
                               absl::StripSuffix(Name(), "_")) &&
        operands_.size() == 1 && operands_[0].nbytes() == result.nbytes();
    const std::span<double> input =
        is_function ? PartsOf(operands_[0]) : std::span<double>();
    const double fine = 2 * watch->jitter->sum_roundoff;
    const at::Tensor moved = Moved(result, number_, [&](double size, size_t i) {
      // Only a step such as round() gives whole numbers from moved ones.
      if (size == std::round(size) && size * watch->jitter->roundoff <= 1)
        return 0.0;
      const double x = is_function ? std::abs(input[i]) : 0;
      return RoundingError(size + (x < kSaturated ? x : 0)) + fine * size;
    });
    if (IsWritten(declared)) {
      result.copy_(moved);
    } else {
      value = moved;
    }
  }

  const c10::OperatorHandle& op_;
  const c10::FunctionSchema& schema_;
  torch::jit::Stack& stack_;
  size_t number_ = 0;
  std::vector<at::Tensor> operands_;
};

void Intercept(const c10::OperatorHandle& op, c10::DispatchKeySet keys,
               torch::jit::Stack* stack) {
  // A custom operator is more of the user's code.
  if (!op.schema().name().starts_with("aten::")) {
    return op.redispatchBoxed(
        keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, kMode),
        stack);
  }
  const c10::impl::ExcludeDispatchKeyGuard inside(kMode);
  Step(op, *stack).Run();
}

}  // namespace

StepWatch::StepWatch(std::optional<Jitter> jitter) : jitter(jitter) {
  watch = this;
}

StepWatch::~StepWatch() { watch = nullptr; }

at::Tensor WatchedInput(const at::Tensor& input, size_t position) {
  if (watch == nullptr || !IsWide(input)) return Packed(input);
  if (watch->jitter)
    return MovedOperand(input, ~position, watch->jitter->input_terms);
  Observe(input);
  return Packed(input);
}

void RunInFloat64(absl::FunctionRef<void()> reference) {
  static const absl::NoDestructor<c10::RegistrationHandleRAII> registration(
      c10::Dispatcher::singleton().registerFallback(
          kMode, c10::KernelFunction::makeFromBoxedFunction<&Intercept>(),
          "opsieve"));
  const c10::impl::IncludeDispatchKeyGuard mode(kMode);
  reference();
}

}  // namespace opsieve
