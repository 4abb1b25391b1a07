#include "generators/samples/from_patterns.h"

#include <algorithm>
#include <utility>

#include "core/case_text.h"
#include "generators/gen.h"
#include "generators/samples/open_results.h"

namespace opsieve {
namespace {

constexpr double kChanceOfInvalid = 0.04;
constexpr double kChanceOfOtherOption = 0.35;
constexpr double kChanceOfOtherDType = 0.15;
constexpr double kChanceOfForbiddenValues = 0.05;

// Its first tensor is what a domain's general limits are about.
bool FitsDomain(const Pattern& pattern, const Gen& g) {
  if (!pattern.dtypes.contains(g.dtype())) return false;
  bool is_first = true;
  return std::ranges::all_of(pattern.sample.args, [&](const Argument& arg) {
    const auto* tensor = std::get_if<Tensor>(&arg.value);
    const Limits& limits = g.domain().For(arg.name);
    if (tensor == nullptr)
      return !limits.required || !std::holds_alternative<None>(arg.value);
    return !(std::exchange(is_first, false) ||
             g.domain().named.contains(arg.name)) ||
           limits.rank.contains(tensor->rank());
  });
}

int64_t DrawVariable(const Pattern& pattern, const Variable& variable, Gen& g) {
  const std::vector<Argument>& args = pattern.sample.args;
  for (const Variable::Use& use : variable.uses) {
    if (const auto* pin = g.Pinned<int64_t>(args[use.argument].name))
      return (*pin - use.plus) / use.times;
  }
  const std::string& name = args[variable.uses[0].argument].name;
  if (variable.is_size) return g.Size(name, variable.low, variable.high);
  // Integers limit each other, so not all change at once.
  return g.Flip("changed", 0.5)
             ? g.Int("value", variable.low, variable.high, variable.usual)
             : variable.usual;
}

int64_t DrawOther(Gen& g, double chance, size_t others) {
  if (others == 0 || !g.Flip("other", chance)) return 0;
  return g.Int("which", 1, static_cast<int64_t>(others));
}

// In a layout of its own, and with values that its contents allow.
Tensor Redrawn(const std::string& name, const Tensor& plain,
               const Operand& operand, Gen& g) {
  const bool written =
      operand.written || (g.form() == Form::kInPlace && g.made().args.empty());
  TensorSpec spec = {plain.dtype, plain.fill.range, written, plain.values};
  bool ordinary = operand.contents == Contents::kOrdinary;
  // No kernel may crash on a singular matrix, a NaN or a wrong sign.
  if (operand.contents != Contents::kAny && IsInexact(plain.dtype) &&
      g.valid() && g.Flip("forbidden values", kChanceOfForbiddenValues)) {
    g.SetExpectation({Expect::kAnything, name});
    spec = {.dtype = plain.dtype, .mutated = written};
    ordinary = false;
  }
  if (ordinary) spec.layouts = Layouts::All() - kAliasedLayouts;
  Tensor tensor = g.MakeTensor(name, plain.sizes, std::move(spec));
  if (ordinary) {
    tensor.fill = plain.fill;
    tensor.overrides.clear();
  }
  return tensor;
}

void SetArguments(const Pattern& pattern, Case c, Gen& g) {
  const Operand* operand = pattern.operands.data();
  for (size_t i = 0; i < c.args.size(); ++i) {
    auto& [name, value] = c.args[i];
    if (auto* tensors = std::get_if<Tensors>(&value)) {
      for (std::optional<Tensor>& tensor : *tensors) {
        if (tensor) tensor = Redrawn(name, *tensor, *operand++, g);
      }
    } else if (auto* tensor = std::get_if<Tensor>(&value)) {
      *tensor = Redrawn(name, *tensor, *operand, g);
    }
    // An option may have put None in a tensor's place.
    if (std::holds_alternative<Tensor>(pattern.sample.args[i].value)) ++operand;
    const Value* pin = g.domain().Pin(name);
    if (pin != nullptr) value = *pin;
    g.Set(name, std::move(value));
  }
}

// As the sample has it, since another change could break another rule.
bool TryInvalid(const std::vector<Case>& invalid, Gen& g) {
  if (invalid.empty() || g.domain().placed ||
      !g.Flip("invalid", kChanceOfInvalid))
    return false;
  const Case& c = invalid[g.Int("invalid sample", 0, std::ssize(invalid) - 1)];
  if (g.domain().Violations(c) > 0) return false;
  for (const auto& [name, value] : c.args) g.Set(name, value);
  g.SetExpectation(c.expect);
  return true;
}

void GenerateFrom(const Patterns& patterns, Gen& g) {
  if (TryInvalid(patterns.invalid, g)) return;
  absl::InlinedVector<const Pattern*, 48> fitting;
  for (const Pattern& pattern : patterns.valid) {
    // One with more to vary is drawn more often.
    if (FitsDomain(pattern, g))
      fitting.insert(fitting.end(),
                     1 + std::min<size_t>(pattern.variables.size(), 3),
                     &pattern);
  }
  if (fitting.empty()) return g.Reject();
  const Pattern& pattern =
      *fitting[g.Int("pattern", 0, std::ssize(fitting) - 1)];
  std::optional<Case> c = pattern.At(DrawPoint(pattern, g));
  if (!c) return g.Reject();
  SetArguments(pattern, *std::move(c), g);
  // A size that the samples fix may be one that the domain rules out.
  const auto tensors = g.made().tensors();
  if (!tensors.empty()) {
    Limits sizes = g.domain().For(g.made().args[0].name);
    sizes.dtypes = {};
    if (!sizes.Admit(*tensors[0])) g.Reject();
  }
}

// Whether the two differ only in sizes, values and real numbers.
bool IsSameKindOfCall(const Case& sample, const Case& c) {
  return std::ranges::all_of(sample.args, [&](const Argument& arg) {
    const Value* value = c.Find(arg.name);
    if (value == nullptr || value->index() != arg.value.index()) return false;
    if (const auto* tensor = std::get_if<Tensor>(value))
      return tensor->rank() == sample.tensor(arg.name).rank();
    return std::holds_alternative<double>(*value) ||
           std::holds_alternative<DType>(*value) ||
           Describe(*value) == Describe(arg.value);
  });
}

std::vector<Slicing> SlicingsOf(const Patterns& patterns, const Case& c) {
  const auto pattern =
      std::ranges::find_if(patterns.valid, [&](const Pattern& p) {
        return !p.slicings.empty() && IsSameKindOfCall(p.sample, c);
      });
  if (pattern == patterns.valid.end()) return {};
  std::vector<Slicing> slicings = pattern->slicings;
  // The case may be of another pattern, in which these sizes are not tied.
  std::erase_if(slicings, [&](const Slicing& slicing) {
    std::optional<int64_t> count;
    return std::ranges::any_of(slicing.arguments, [&](const auto& argument) {
      const auto* tensor = c.Find<Tensor>(argument.first);
      if (tensor == nullptr || argument.second >= tensor->rank()) return true;
      const int64_t size = tensor->sizes[argument.second];
      // With no dim given, an operator may pick one by its size.
      const bool may_be_picked = c.Find<None>("dim") != nullptr &&
                                 std::ranges::count(tensor->sizes, size) > 1;
      return size < 2 || may_be_picked ||
             std::exchange(count, size).value_or(size) != size;
    });
  });
  return slicings;
}

}  // namespace

Point DrawPoint(const Pattern& pattern, Gen& g) {
  Point point = {.dtype = g.dtype()};
  for (const Variable& variable : pattern.variables) {
    const auto scope = g.Scope("variable");
    point.variables.push_back(DrawVariable(pattern, variable, g));
  }
  for (const Option& option : pattern.options) {
    const auto scope = g.Scope(option.argument);
    const bool may_be_none = !g.domain().For(option.argument).required;
    const int64_t other =
        DrawOther(g, kChanceOfOtherOption, option.others.size());
    point.options.push_back(
        other > 0 && !may_be_none &&
                std::holds_alternative<None>(option.others[other - 1])
            ? 0
            : other);
  }
  for (const Operand& operand : pattern.operands) {
    const auto scope = g.Scope("operand dtype");
    const bool is_free =
        g.domain().all.dtypes.empty() || operand.contents == Contents::kIndices;
    point.operand_dtypes.push_back(DrawOther(
        g, kChanceOfOtherDType, is_free ? operand.other_dtypes.size() : 0));
  }
  point.seed = g.Int("values", 0, 65535);
  return point;
}

Operator OperatorFrom(const std::string& name, const Nature& nature,
                      const std::function<const Patterns&()>& patterns) {
  const bool is_aten = name.starts_with("aten::");
  Semantics semantics = {
      .accuracy = {AccuracyClass::kEstimated},
      .compare =
          [nature, open = OpenResultsOf(name)](const Case&, size_t output) {
            if (std::ranges::contains(nature.unspecified, output))
              return Compare::kNothing;
            return std::max(nature.random ? Compare::kShape : Compare::kValues,
                            open.CompareOf(output));
          },
      .slicings =
          [patterns](const Case& c) { return SlicingsOf(patterns(), c); },
      // The schemas of ATen's composite operators promise neither.
      .may_copy = is_aten,
      .may_alias = is_aten,
      // Backward may be meant to give something else, such as a symmetric part.
      .has_true_gradient = [](const Case&) { return false; }};
  if (nature.random) semantics.entropy = [](const Case&) { return 0.0; };
  return {.name = name,
          .dtypes = nature.dtypes,
          .generate = [patterns](Gen& g) { GenerateFrom(patterns(), g); },
          .semantics = std::move(semantics),
          .family = std::string(kSampledFamily)};
}

}  // namespace opsieve
