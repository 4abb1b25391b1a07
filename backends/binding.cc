#include "backends/binding.h"

#include <algorithm>
#include <utility>

#include "core/case_text.h"
#include "re2/re2.h"

namespace opsieve {
namespace {

bool CanTake(const Parameter& kernel, const Parameter& twin) {
  using enum Type;
  const auto both_in = [&](EnumSet<Type> types) {
    return types.contains(kernel.type) && types.contains(twin.type);
  };
  return kernel.type == twin.type || both_in({kInt, kInts}) ||
         both_in({kFloat, kScalar}) || both_in({kInt, kScalar});
}

size_t CountTensors(const Schema& schema) {
  return std::ranges::count(schema.parameters, Type::kTensor, &Parameter::type);
}

// Tensors that the kernel writes and the twin does not take. Schemas that were
// inferred or loosely written do not say what they write, so names count too.
std::vector<const Parameter*> FindOuts(const Schema& kernel,
                                       const Schema& twin) {
  std::vector<const Parameter*> outs;
  const bool has_spare = CountTensors(kernel) > CountTensors(twin);
  for (const Parameter& parameter : kernel.parameters) {
    const bool looks_written =
        parameter.written ||
        (kernel.result_count == 0 &&
         RE2::FullMatch(parameter.name, "out|output|result|dst"));
    if (parameter.is_out ||
        (has_spare && looks_written && !twin.Find(parameter.name))) {
      outs.push_back(&parameter);
    }
  }
  return outs;
}

Tensor OutTensor(const Array& result, const Out& out) {
  Dims sizes = result.sizes;
  if (out.size == OutSize::kEmpty) sizes = {0};
  if (out.size == OutSize::kWrong) sizes.insert(sizes.begin(), 2);
  Tensor tensor =
      Tensor::Contiguous(out.dtype.value_or(result.dtype), std::move(sizes));
  tensor.fill.regime = Regime::kUnwritten;
  ApplyLayout(out.layout, out.variant, tensor);
  return tensor;
}

std::string Listed(const Parameter& parameter) {
  return absl::StrCat(Name(parameter.type), " ", parameter.name);
}

}  // namespace

absl::StatusOr<Like> Like::Parse(std::string_view text) {
  Like like;
  std::string pins;
  if (!RE2::FullMatch(text, R"(\s*([\w:.]+)\s*(?:\((.*)\))?\s*)", &like.op,
                      &pins)) {
    return UserError("\"", text,
                     "\" is not of the form aten::_softmax(dim=-1)");
  }
  for (const std::string_view pin : SplitAtCommas(pins)) {
    std::string name;
    std::string value;
    if (!RE2::FullMatch(pin, R"((\w+)\s*=(.+))", &name, &value)) {
      return UserError("\"", pin, "\" is not of the form NAME=VALUE");
    }
    OPSIEVE_ASSIGN_OR_RETURN(Value parsed, ParseValue(value));
    like.pins.push_back({name, std::move(parsed)});
  }
  return like;
}

std::string Like::ToString() const {
  const auto append = [](std::string* text, const Argument& pin) {
    absl::StrAppend(text, pin.name, "=", Describe(pin.value));
  };
  return pins.empty()
             ? op
             : absl::StrCat(op, "(", absl::StrJoin(pins, ", ", append), ")");
}

absl::StatusOr<Binding> Binding::Create(const Schema& kernel,
                                        const Schema& twin,
                                        std::vector<Argument> pins) {
  Binding binding(kernel, twin);
  binding.outs_ = FindOuts(kernel, twin);
  std::vector<const Parameter*>& sources = binding.sources_;
  const auto is_out = [&](const Parameter& p) {
    return std::ranges::contains(binding.outs_, &p);
  };
  const auto is_free = [&](const Parameter& p) {
    return std::ranges::count(sources, &p) +
               std::ranges::count(pins, p.name, &Argument::name) ==
           0;
  };
  for (const Parameter& parameter : kernel.parameters) {
    const Parameter* source = twin.Find(parameter.name);
    sources.push_back(source && CanTake(parameter, *source) ? source : nullptr);
  }
  std::vector<std::string> unbound;
  for (size_t i = 0; i < sources.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    if (sources[i] != nullptr || is_out(parameter)) continue;
    const auto source =
        std::ranges::find_if(twin.parameters, [&](const Parameter& p) {
          return is_free(p) && CanTake(parameter, p);
        });
    if (source != twin.parameters.end()) {
      sources[i] = &*source;
    } else if (!parameter.default_value) {
      unbound.push_back(
          absl::StrCat("nothing to pass for its ", Listed(parameter)));
    }
  }
  const bool is_sibling = kernel.name.starts_with("aten::");
  for (const Parameter& parameter : twin.parameters) {
    // The out tensor of a factory stands for its dtype.
    if (!is_free(parameter) || is_sibling) continue;
    if (parameter.default_value) {
      pins.push_back({parameter.name, *parameter.default_value});
    } else {
      unbound.push_back(absl::StrCat("it does not take ", Listed(parameter),
                                     " (pin it: '", twin.name, "(",
                                     parameter.name, "=...)')"));
    }
  }
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] && kernel.parameters[i].written && !sources[i]->written)
      binding.form_ = Form::kInPlace;
  }
  if (!binding.outs_.empty())
    binding.form_ = is_sibling ? Form::kOut : Form::kBuffer;
  if (binding.form_ == Form::kFunctional && kernel.result_count == 0) {
    unbound.emplace_back(
        "it returns nothing and marks no Tensor(a!) as written");
  }
  if (!unbound.empty()) {
    return UserError("cannot call ", kernel.name, " like ", twin.name, ": ",
                     absl::StrJoin(unbound, "; "));
  }
  binding.like_ = {twin.name, std::move(pins)};
  return binding;
}

std::vector<std::string> Binding::Renamings() const {
  std::vector<std::string> renamings;
  for (size_t i = 0; i < sources_.size(); ++i) {
    const std::string& own = kernel_->parameters[i].name;
    if (sources_[i] && sources_[i]->name != own)
      renamings.push_back(absl::StrCat(own, " as ", sources_[i]->name));
  }
  return renamings;
}

void Binding::Narrow(Domain& domain) const {
  domain.pins.insert(domain.pins.end(), like_.pins.begin(), like_.pins.end());
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Parameter& parameter = kernel_->parameters[i];
    const Parameter* source = sources_[i];
    if (source == nullptr) continue;
    const bool required = source->optional && !parameter.optional;
    const bool single =
        source->type == Type::kInts && parameter.type == Type::kInt;
    if (!required && !single) continue;
    Limits& limits =
        domain.named.try_emplace(source->name, domain.all).first->second;
    limits.required = required;
    limits.single = single;
  }
}

Case Binding::Call(const Case& c, std::span<const Array> results) const {
  Case call = {.op = kernel_->name, .seed = c.seed, .expect = c.expect};
  // An invalid call has no results to go by, so its first tensor stands in.
  Array stand_in;
  if (const auto tensors = c.tensors(); !tensors.empty())
    stand_in = {tensors[0]->dtype, tensors[0]->sizes};
  stand_in.dtype = c.Get("dtype", stand_in.dtype);
  Out out = c.out;
  size_t output = 0;
  const auto next_out = [&] {
    Tensor tensor =
        OutTensor(output < results.size() ? results[output] : stand_in, out);
    ++output;
    // Only the first result's dtype varies. Others are indices or statistics.
    out.dtype.reset();
    return tensor;
  };
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Parameter& parameter = kernel_->parameters[i];
    if (std::ranges::contains(outs_, &parameter)) {
      Tensors list;
      while (parameter.type == Type::kTensors && output < results.size())
        list.emplace_back(next_out());
      call.Set(parameter.name,
               parameter.type == Type::kTensors ? Value(list) : next_out());
    } else if (sources_[i] != nullptr) {
      const Value* value = c.Find(sources_[i]->name);
      if (value == nullptr && !sources_[i]->default_value) continue;
      const Value& given = value ? *value : *sources_[i]->default_value;
      call.Set(parameter.name, parameter.type == sources_[i]->type
                                   ? given
                                   : parameter.Coerce(given).value_or(given));
    }
  }
  for (Tensor* tensor : call.tensors()) {
    if (tensor->shares.empty()) continue;
    const size_t owner =
        std::ranges::find(sources_, twin_->Find(tensor->shares)) -
        sources_.begin();
    tensor->shares = kernel_->parameters[owner].name;
  }
  if (form_ == Form::kFunctional) call.out = c.out;
  return call;
}

}  // namespace opsieve
