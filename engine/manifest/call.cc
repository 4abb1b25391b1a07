#include "engine/manifest/call.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "backends/failed_outcome.h"
#include "backends/shader/arena.h"
#include "core/transforms.h"

namespace opsieve {
namespace {

using Role = Signature::Role;

constexpr int64_t kMaxTensorBytes = int64_t{1} << 28;

// What the manifest cannot express is no fault of the shader's.
template <typename... Parts>
absl::Status Unsupported(const Parts&... parts) {
  return absl::UnimplementedError(absl::StrCat(parts...));
}

// Each tensor gets storage of its own, which holds its values as they are.
Case Unshared(const Manifest& manifest, const Case& call) {
  const auto tensors = call.tensors();
  const bool shares = std::ranges::any_of(
      tensors, [](const Tensor* t) { return !t->shares.empty(); });
  Case own = call;
  for (auto& [name, value] : own.args) {
    auto* tensor = std::get_if<Tensor>(&value);
    if (tensor == nullptr) continue;
    if ((shares || tensor->conj || tensor->neg) &&
        tensor->fill.regime != Regime::kUnwritten)
      tensor->values = Elements(call, call.tensor(name));
    tensor->shares.clear();
    tensor->conj = tensor->neg = tensor->odd_bools = false;
    if (!manifest.told_offsets.contains(name)) tensor->offset = 0;
  }
  return own;
}

bool HasNonFinite(const Array& array) {
  if (!IsInexact(array.dtype)) return false;
  const DType part = Info(array.dtype).part;
  const int bytes = Info(array.dtype).bytes;
  bool found = false;
  ForEachElement(
      array.sizes, array.strides, array.strides, [&](uint64_t at, uint64_t) {
        for (int i = 0; i < bytes; i += Info(part).bytes)
          found |= !std::isfinite(LoadReal(part, array.data + at * bytes + i));
      });
  return found;
}

const Variant* VariantFor(const Manifest& manifest, const Case& c) {
  const auto found =
      std::ranges::find_if(manifest.variants, [&](const Variant& variant) {
        return std::ranges::all_of(variant.dtypes, [&](const auto& item) {
          const auto* tensor = c.Find<Tensor>(item.first);
          return tensor == nullptr || tensor->dtype == item.second;
        });
      });
  return found == manifest.variants.end() ? nullptr : &*found;
}

class ShaderCall {
 public:
  ShaderCall(const Manifest& manifest, const Variant& variant, const Case& c,
             Poison poison)
      : manifest_(manifest),
        variant_(variant),
        case_(c),
        arena_(std::make_shared<Arena>(poison)),
        launch_{&variant.program} {}

  absl::StatusOr<Outcome> Run(ShaderRunner& runner) {
    OPSIEVE_RETURN_IF_ERROR(SetScalars());
    OPSIEVE_RETURN_IF_ERROR(AddTensors());
    const std::span<std::byte> memory = arena_->Seal();
    OPSIEVE_RETURN_IF_ERROR(CheckInputsFinite());
    OPSIEVE_ASSIGN_OR_RETURN(const std::vector<StrayAccess> strays,
                             runner.Run(launch_, memory));
    Outcome outcome = {.damage = DamageOf(strays), .memory = arena_};
    for (const Role role : {Role::kOut, Role::kInOut}) {
      for (const Signature::Argument& argument :
           manifest_.signature.arguments) {
        if (argument.role == role && case_.Find<Tensor>(argument.name))
          outcome.results.push_back(arena_->Contents(argument.name));
      }
    }
    return outcome;
  }

 private:
  template <typename T>
  static absl::StatusOr<T> Keyed(std::string_view key,
                                 absl::StatusOr<T> value) {
    if (value.ok()) return value;
    return Unsupported(key, ": ", value.status().message());
  }

  absl::StatusOr<uint64_t> Bits(const Assignment& scalar) const {
    const auto& [key, field, expression] = scalar;
    uint64_t bits = 0;
    if (field.kind == Field::Kind::kFloat) {
      OPSIEVE_ASSIGN_OR_RETURN(
          const Number real,
          Keyed(key, Evaluate(expression, variables_, &case_)));
      const DType dtype = field.bytes == 2   ? DType::kFloat16
                          : field.bytes == 4 ? DType::kFloat32
                                             : DType::kFloat64;
      StoreReal(dtype, AsDouble(real), reinterpret_cast<std::byte*>(&bits));
      return bits;
    }
    OPSIEVE_ASSIGN_OR_RETURN(
        const int64_t whole,
        Keyed(key, EvaluateInteger(expression, variables_, &case_)));
    if (field.kind == Field::Kind::kBool) return whole != 0;
    const bool is_signed = field.kind == Field::Kind::kInt;
    const int64_t high =
        whole >> std::min<int>(8 * field.bytes - is_signed, 63);
    if (high != 0 && (!is_signed || high != -1))
      return Unsupported(key, " does not fit its ", field.TypeName(), ": ",
                         whole);
    return whole;
  }

  absl::StatusOr<std::vector<std::byte>> Bytes(const BlockValues& block) const {
    std::vector<std::byte> bytes(block.bytes);
    for (const Assignment& scalar : block.scalars) {
      OPSIEVE_ASSIGN_OR_RETURN(const uint64_t bits, Bits(scalar));
      std::memcpy(&bytes[scalar.field.offset], &bits, scalar.field.bytes);
    }
    return bytes;
  }

  absl::Status SetScalars() {
    OPSIEVE_ASSIGN_OR_RETURN(
        variables_, Keyed("signature", manifest_.signature.VariablesOf(case_)));
    for (const auto& [name, expression] : manifest_.lets) {
      OPSIEVE_ASSIGN_OR_RETURN(
          const Number value,
          Keyed("let." + name, Evaluate(expression, variables_, &case_)));
      variables_[name] = ToValue(value);
    }
    for (size_t i = 0; i < manifest_.grid.size(); ++i) {
      OPSIEVE_ASSIGN_OR_RETURN(
          launch_.grid[i], Keyed("grid", EvaluateInteger(manifest_.grid[i],
                                                         variables_, &case_)));
    }
    for (const auto& [id, constant] : variant_.constants) {
      OPSIEVE_ASSIGN_OR_RETURN(launch_.constants[id], Bits(constant));
    }
    for (const auto& [id, block] : variant_.blocks) {
      OPSIEVE_ASSIGN_OR_RETURN(std::vector<std::byte> bytes, Bytes(block));
      // A driver may load a uniform block in whole vectors.
      bytes.resize((bytes.size() + 15) / 16 * 16);
      launch_.bindings[id] =
          arena_->AddBytes("binding " + id.ToString(), bytes);
    }
    OPSIEVE_ASSIGN_OR_RETURN(launch_.push, Bytes(variant_.push));
    return absl::OkStatus();
  }

  absl::Status AddTensors() {
    std::map<std::string_view, Launch::Range> ranges;
    for (const Signature::Argument& argument : manifest_.signature.arguments) {
      if (argument.kind != Signature::Kind::kTensor) continue;
      const auto* tensor = case_.Find<Tensor>(argument.name);
      if (tensor != nullptr &&
          tensor->extent() > kMaxTensorBytes / Info(tensor->dtype).bytes)
        return Unsupported("a tensor spans more than ", kMaxTensorBytes >> 20,
                           " MiB");
      ranges[argument.name] =
          tensor != nullptr ? arena_->AddTensor(argument.name, *tensor,
                                                argument.role != Role::kIn)
                            : arena_->AddBytes(argument.name, {});
    }
    for (const auto& [id, name] : variant_.tensors) {
      Launch::Range& range = launch_.bindings[id] = ranges[name];
      // Where the range's end cannot tell, the guard band must.
      if (manifest_.may_overread ||
          !variant_.program.resources.at(id).checkable)
        range.size += Arena::kGuardBytes;
    }
    return absl::OkStatus();
  }

  absl::Status CheckInputsFinite() const {
    if (manifest_.takes_non_finite) return absl::OkStatus();
    for (const Signature::Argument& argument : manifest_.signature.arguments) {
      const auto* real = case_.Find<double>(argument.name);
      if ((real != nullptr && !std::isfinite(*real)) ||
          (argument.role != Role::kOut && case_.Find<Tensor>(argument.name) &&
           HasNonFinite(arena_->Contents(argument.name))))
        return Unsupported(
            "a NaN or infinite input, for which Vulkan promises nothing");
    }
    return absl::OkStatus();
  }

  std::optional<Damage> DamageOf(const std::vector<StrayAccess>& strays) const {
    auto worst = std::ranges::find(strays, true, &StrayAccess::is_write);
    if (worst == strays.end() && !manifest_.may_overread)
      worst = strays.begin();
    if (worst == strays.end()) return arena_->FindDamage();
    const std::string& name = variant_.tensors.at(worst->binding);
    return Damage{
        worst->is_write ? Symptom::kStrayWrite : Symptom::kStrayRead,
        absl::StrCat(worst->is_write ? "wrote" : "read", " outside ", name,
                     worst->place.empty() ? "" : ", at ", worst->place),
        name};
  }

  const Manifest& manifest_;
  const Variant& variant_;
  const Case& case_;
  const std::shared_ptr<Arena> arena_;
  Variables variables_;
  Launch launch_;
};

}  // namespace

Outcome CallShader(const Manifest& manifest, const Case& call, Poison poison,
                   ShaderRunner& runner) {
  const Variant* variant = VariantFor(manifest, call);
  if (variant == nullptr)
    return {Outcome::Kind::kUnsupported, "",
            "dtypes that the signature does not have"};
  const Case own = Unshared(manifest, call);
  absl::StatusOr<Outcome> outcome =
      ShaderCall(manifest, *variant, own, poison).Run(runner);
  return outcome.ok() ? *std::move(outcome) : FailedOutcome(outcome.status());
}

}  // namespace opsieve
