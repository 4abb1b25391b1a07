#include "engine/triage/variations.h"

#include <algorithm>
#include <utility>

#include "core/random.h"
#include "core/transforms.h"
#include "engine/triage/case_edits.h"
#include "engine/triage/jagged_edits.h"
#include "engine/triage/named_sizes.h"

namespace opsieve {
namespace {

void AddEdit(const Case& c, size_t i, Origin origin, Variations& all,
             absl::FunctionRef<void(Tensor&)> edit) {
  edit(*all.emplace_back(Variation{c, origin}).c.tensors()[i]);
}

Variations OfDTypes(const Unit& unit, const Case& c) {
  Variations all;
  const auto tensors = c.tensors();
  for (const DType dtype : unit.dtypes().values()) {
    Case alike = c;
    for (Tensor* tensor : alike.tensors()) {
      if (!tensor->is_index() && tensor->dtype == tensors[0]->dtype)
        SetDType(dtype, *tensor);
    }
    all.push_back({std::move(alike), Origin::kRiskyEdit});
    all.push_back({Retyped(c, dtype), Origin::kRiskyEdit});
  }
  return all;
}

Variations OfLayouts(const Unit& unit, const Case& c) {
  Variations all;
  const Limits& limits = unit.subject.domain.all;
  const Form form = unit.subject.form();
  if (form == Form::kOut || form == Form::kBuffer) {
    for (const Layout layout :
         (OrAll(limits.layouts) - kAliasedLayouts).values()) {
      all.emplace_back(Variation{c, Origin::kSafeEdit}).c.out.layout = layout;
      all.back().c.out.variant = 0;
    }
  }
  for (size_t i = 0; i < c.tensors().size(); ++i) {
    const Tensor& tensor = *c.tensors()[i];
    if (tensor.placement) {
      for (const Storage storage : OrAll(limits.storages).values()) {
        AddEdit(c, i, Origin::kSafeEdit, all,
                [&](Tensor& t) { t.placement->storage = storage; });
      }
      for (const Packing packing : OrAll(limits.packings).values()) {
        AddEdit(c, i, Origin::kSafeEdit, all,
                [&](Tensor& t) { t.placement->packing = packing; });
      }
      continue;
    }
    Layouts layouts = OrAll(limits.layouts);
    if (tensor.is_index() || (i == 0 && unit.subject.form() == Form::kInPlace))
      layouts = layouts - kAliasedLayouts;
    for (const Layout layout : layouts.values()) {
      for (const uint32_t variant : {0, 5})
        all.push_back({Relaid(c, i, layout, variant), Origin::kSafeEdit});
    }
    for (bool Tensor::* bit :
         {&Tensor::conj, &Tensor::neg, &Tensor::odd_bools}) {
      if (tensor.*bit)
        AddEdit(c, i, Origin::kSafeEdit, all,
                [&](Tensor& t) { t.*bit = false; });
    }
  }
  return all;
}

Variations OfValues(const Case& c) {
  Variations all;
  for (size_t i = 0; i < c.tensors().size(); ++i) {
    if (c.tensors()[i]->is_index() ||
        c.tensors()[i]->fill.regime == Regime::kUnwritten)
      continue;
    for (int regime = 0; regime <= static_cast<int>(Regime::kSpecial);
         ++regime) {
      for (const uint32_t seed : {1, 2}) {
        AddEdit(c, i, Origin::kSafeEdit, all, [&](Tensor& t) {
          t.values.clear();
          t.overrides.clear();
          t.fill = {static_cast<Regime>(regime),
                    regime > static_cast<int>(Regime::kSequence) ? seed : 0,
                    t.fill.range};
        });
      }
    }
    if (c.tensors()[i]->fill.range) continue;
    for (const double factor : {-1.0, 0.5, 0.75, 0.01, 2.0, 100.0}) {
      AddEdit(c, i, Origin::kSafeEdit, all, [&](Tensor& t) {
        for (Number& value : t.values)
          value = Cast(AsComplex(value) * factor, t.dtype);
      });
    }
  }
  return all;
}

constexpr int kSizeSteps[] = {-1, 1, 2, 3, 4, 7, 8, 15, 16, 32, 64};

Variations OfNamedSizes(const Signature& signature, const Case& c) {
  Variations all;
  for (const int step : kSizeSteps) {
    for (const bool from_zero : {false, true}) {
      const auto change = [&](int64_t size) {
        return std::max<int64_t>((from_zero ? 0 : size) + step, 0);
      };
      for (Case& other : WithSizeChanged(signature, c, change))
        all.push_back({std::move(other), Origin::kRiskyEdit});
    }
  }
  return all;
}

Variations OfSizes(const Case& c) {
  Variations all = {{Unsqueezed(c), Origin::kRiskyEdit}};
  const Case higher = all[0].c;
  const std::vector<Axis> axes = AxesOf(c);
  if (const std::vector<Axis> new_axes = AxesOf(higher); !new_axes.empty()) {
    all.push_back({Resized(higher, new_axes[0], 0, 3), Origin::kRiskyEdit});
  }
  // A 0-d tensor has no size to vary until it has a dimension.
  const Case& base = axes.empty() ? higher : c;
  for (const int step : kSizeSteps) {
    for (const Axis& axis : AxesOf(base)) {
      for (const int64_t size :
           {axis.size + step, int64_t{step < 0 ? 0 : step}}) {
        if (size >= 0)
          all.push_back({Resized(base, axis, 0, size), Origin::kRiskyEdit});
      }
    }
  }
  return all;
}

Variations OfStructure(const Case& c) {
  Variations all;
  for (Case& other : OtherStructures(c))
    all.push_back({std::move(other), Origin::kRiskyEdit});
  return all;
}

Variations OfArguments(const Case& c) {
  Variations all;
  for (size_t i = 0; i < c.args.size(); ++i) {
    const auto add = [&](Value value) {
      all.emplace_back(Variation{c, Origin::kRiskyEdit}).c.args[i].value =
          std::move(value);
    };
    const Value& value = c.args[i].value;
    if (const auto* flag = std::get_if<bool>(&value)) add(!*flag);
    for (const int64_t other : {0, 1, -1, 2, -2, 3}) {
      if (std::holds_alternative<int64_t>(value)) add(other);
      if (std::holds_alternative<double>(value))
        add(static_cast<double>(other) / 2);
    }
  }
  return all;
}

}  // namespace

Variations VariationsOf(const Unit& unit, const Tape& tape) {
  Variations all;
  Random random(tape.choices.size());
  for (size_t i = 0; i < tape.choices.size(); ++i) {
    const auto& [key, value, bounds] = tape.choices[i];
    // Sizes and seeds are varied on the case itself.
    if (static_cast<uint64_t>(bounds.high) - bounds.low > 128) continue;
    for (int64_t other = bounds.low; other <= bounds.high;
         other += 1 + (bounds.high - bounds.low) / 12) {
      std::vector<Choice> edit = tape.choices;
      edit[i].value = other;
      std::optional<Sample> sample = unit.Draw(edit, random.Bits());
      if (sample && other != value)
        all.push_back({std::move(sample->c), Origin::kGenerated});
    }
  }
  return all;
}

Variations VariationsOf(const Unit& unit, const Case& c, bool vary_values) {
  const Signature* signature = unit.signature;
  return Interleaved({signature ? OfNamedSizes(*signature, c) : OfSizes(c),
                      OfStructure(c), OfArguments(c), OfLayouts(unit, c),
                      OfDTypes(unit, c),
                      vary_values ? OfValues(c) : Variations()});
}

Variations Interleaved(std::vector<Variations> lists) {
  Variations all;
  const size_t turns = std::ranges::max(lists, {}, &Variations::size).size();
  for (size_t turn = 0; turn < turns; ++turn) {
    for (Variations& list : lists) {
      if (turn < list.size()) all.push_back(std::move(list[turn]));
    }
  }
  return all;
}

}  // namespace opsieve
