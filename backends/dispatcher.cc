// Looks operators up in LibTorch's dispatcher.

#include <ATen/core/dispatch/Dispatcher.h>
#include <dlfcn.h>
#include <torch/csrc/jit/runtime/operator.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_split.h"
#include "backends/schema.h"
#include "backends/torch_values.h"

namespace opsieve {
namespace {

Type TypeOf(const c10::Type& type) {
  using c10::TypeKind;
  switch (type.kind()) {
    case TypeKind::TensorType:
      return Type::kTensor;
    case TypeKind::IntType:
    case TypeKind::SymIntType:
      return Type::kInt;
    case TypeKind::FloatType:
      return Type::kFloat;
    case TypeKind::BoolType:
      return Type::kBool;
    case TypeKind::NumberType:
      return Type::kScalar;
    case TypeKind::StringType:
      return Type::kString;
    case TypeKind::ScalarTypeType:
      return Type::kScalarType;
    case TypeKind::MemoryFormatType:
      return Type::kMemoryFormat;
    case TypeKind::LayoutType:
      return Type::kLayout;
    case TypeKind::DeviceObjType:
      return Type::kDevice;
    case TypeKind::OptionalType:
      return TypeOf(*type.containedType(0));
    case TypeKind::ListType:
      break;
    default:
      return Type::kOther;
  }
  const c10::Type& item = *type.containedType(0);
  const bool optional = item.kind() == TypeKind::OptionalType;
  if (TypeOf(item) == Type::kTensor)
    return optional ? Type::kOptionalTensors : Type::kTensors;
  if (optional) return Type::kOther;
  if (TypeOf(item) == Type::kInt) return Type::kInts;
  if (TypeOf(item) == Type::kFloat) return Type::kFloats;
  return TypeOf(item) == Type::kBool ? Type::kBools : Type::kOther;
}

std::optional<Value> ToValue(Type type, const c10::IValue& value) {
  if (value.isNone()) return None();
  if (type == Type::kMemoryFormat)
    return std::string(kMemoryFormats[value.toInt()]);
  if (type == Type::kLayout) return "strided";
  if (type == Type::kScalarType) return ToDType(value.toScalarType());
  if (value.isBool()) return value.toBool();
  if (value.isInt()) return value.toInt();
  if (value.isDouble()) return value.toDouble();
  if (value.isString()) return value.toStringRef();
  if (value.isDoubleList()) return value.toDoubleVector();
  if (!value.isIntList() && !value.isBoolList()) return std::nullopt;
  Dims dims;
  for (const c10::IValue& item : value.toListRef()) {
    dims.push_back(item.isBool() ? item.toBool() : item.toInt());
  }
  return dims;
}

// These are documented to be updated, but their schemas are older than the
// mark.
bool IsRunningStatistic(const c10::FunctionSchema& schema,
                        const c10::Argument& argument) {
  constexpr std::string_view kUnmarked[] = {
      "aten::batch_norm", "aten::instance_norm", "aten::native_batch_norm"};
  return argument.name().starts_with("running_") &&
         std::ranges::contains(kUnmarked, schema.name());
}

Schema Convert(const c10::FunctionSchema& from) {
  Schema schema = {.name = c10::toString(from.operator_name()),
                   .result_count = from.returns().size()};
  for (const c10::Argument& argument : from.arguments()) {
    Parameter& parameter = schema.parameters.emplace_back();
    parameter.name = argument.name();
    parameter.type = TypeOf(*argument.real_type());
    parameter.optional =
        argument.real_type()->kind() == c10::TypeKind::OptionalType;
    parameter.list_size = argument.N().value_or(0);
    if (argument.default_value()) {
      const std::optional<Value> value =
          ToValue(parameter.type, *argument.default_value());
      if (value) parameter.default_value = parameter.Coerce(*value);
    }
    parameter.written =
        (argument.alias_info() && argument.alias_info()->isWrite()) ||
        IsRunningStatistic(from, argument);
    parameter.is_out = argument.is_out();
    if (argument.alias_info() && !parameter.written)
      schema.viewed = argument.name();
  }
  return schema;
}

std::optional<TorchOperator> LookUp(std::string_view op) {
  const std::pair<std::string, std::string> name =
      absl::StrSplit(op, absl::MaxSplits('.', 1));
  if (const auto handle =
          c10::Dispatcher::singleton().findSchema({name.first, name.second})) {
    Schema schema = Convert(handle->schema());
    schema.has_autograd_kernel =
        handle->hasKernelForDispatchKey(c10::DispatchKey::Autograd) ||
        handle->hasKernelForDispatchKey(c10::DispatchKey::AutogradCPU) ||
        handle->hasKernelForDispatchKey(c10::DispatchKey::AutogradCUDA) ||
        handle->hasKernelForDispatchKey(c10::DispatchKey::AutogradPrivateUse1);
    return TorchOperator{
        std::move(schema),
        [handle](torch::jit::Stack& stack) { handle->callBoxed(stack); },
        [handle](c10::DeviceType device) {
          return handle->hasComputedKernelForDispatchKey(DispatchKeyOf(device));
        },
        handle->hasTag(at::Tag::nondeterministic_seeded)};
  }
  // Only the JIT's registry has aten::tensor.
  if (name.first != "aten::tensor") return std::nullopt;
  const auto jit = torch::jit::findOperatorFor({name.first, name.second});
  if (jit == nullptr) return std::nullopt;
  return TorchOperator{
      Convert(jit->schema()),
      [jit](torch::jit::Stack& stack) { jit->getOperation()(stack); },
      [](c10::DeviceType) { return true; }};
}

std::set<std::string> RegisteredOperators() {
  std::set<std::string> names;
  for (const c10::OperatorName& name :
       c10::Dispatcher::singleton().getAllOpNames()) {
    names.insert(c10::toString(name));
  }
  return names;
}

// A factory's out= form has no dtype, layout or device: the tensor has them.
bool IsSibling(const Schema& functional, const Schema& other, bool in_place) {
  auto expected = functional.parameters.begin();
  const auto skip_options = [&] {
    while (!in_place && expected != functional.parameters.end() &&
           !other.Find(expected->name) && functional.Find("pin_memory") &&
           expected->default_value && expected->type != Type::kScalar) {
      ++expected;
    }
  };
  size_t outs = 0;
  for (const Parameter& parameter : other.parameters) {
    outs += parameter.is_out;
    if (parameter.is_out) continue;
    skip_options();
    if (expected == functional.parameters.end() ||
        expected->name != parameter.name || expected->type != parameter.type) {
      return false;
    }
    ++expected;
  }
  skip_options();
  return expected == functional.parameters.end() &&
         outs == (in_place ? 0 : functional.result_count) &&
         &other != &functional;
}

}  // namespace

const TorchOperator* FindTorchOperator(std::string_view op) {
  static absl::NoDestructor<std::map<std::string, TorchOperator, std::less<>>>
      cache;
  // A worker asks for the same one over and over.
  static const TorchOperator* last = nullptr;
  if (last != nullptr && last->schema.name == op) return last;
  if (const auto found = cache->find(op); found != cache->end())
    return last = &found->second;
  std::optional<TorchOperator> looked_up = LookUp(op);
  return looked_up ? &cache->emplace(op, *std::move(looked_up)).first->second
                   : nullptr;
}

const Schema* FindSchema(std::string_view op) {
  const TorchOperator* found = FindTorchOperator(op);
  return found ? &found->schema : nullptr;
}

std::vector<const Schema*> SiblingsOf(const Schema& schema) {
  static const absl::NoDestructor<std::set<std::string>> names(
      RegisteredOperators());
  const std::string base = schema.name.substr(0, schema.name.find('.'));
  std::vector<const Schema*> siblings;
  for (auto name = names->lower_bound(base);
       name != names->end() && name->starts_with(base); ++name) {
    const std::string other_base = name->substr(0, name->find('.'));
    if (other_base != base && other_base != base + "_") continue;
    const Schema* other = FindSchema(*name);
    if (other && IsSibling(schema, *other, other_base != base))
      siblings.push_back(other);
  }
  return siblings;
}

absl::StatusOr<std::vector<std::string>> LoadLibrary(const std::string& path) {
  // A library registers only once, however often it is loaded.
  static absl::NoDestructor<std::map<void*, std::vector<std::string>>> loaded;
  const std::set<std::string> before = RegisteredOperators();
  void* library =
      dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr)
    return UserError("cannot load ", path, ": ", dlerror());
  std::vector<std::string>& added = (*loaded)[library];
  std::ranges::set_difference(RegisteredOperators(), before,
                              std::back_inserter(added));
  std::erase_if(added, [](const std::string& name) {
    return FindSchema(name) == nullptr;
  });
  return added;
}

}  // namespace opsieve
