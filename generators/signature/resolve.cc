#include "generators/signature/resolve.h"

#include <algorithm>
#include <set>
#include <utility>

namespace opsieve {
namespace {

using Kind = Signature::Kind;
using Constraint = Signature::Constraint;
using NameSet = std::set<std::string>;

NameSet NamesIn(const Expression& e) {
  NameSet names;
  for (const Expression* leaf : e.Leaves()) names.insert(leaf->name);
  return names;
}

Expression Named(const std::string& name) {
  return {Expression::Kind::kVariable, name};
}
Expression Constant(int64_t value) { return {.constant = value}; }

// The variable that a constraint is stated about, as k is in "k <= n".
std::string TopicOf(const Constraint& constraint) {
  return constraint.holds.Leaves().front()->name;
}

class Resolver {
 public:
  Resolver(std::vector<Constraint> constraints, Scanner& scanner,
           Signature& signature)
      : constraints_(std::move(constraints)),
        scanner_(scanner),
        signature_(signature) {}

  void Run() && {
    FindVariables();
    for (const Signature::Argument& argument : signature_.arguments) {
      for (const Signature::Dim& dim : argument.dims) Check(dim.size);
      if (!argument.range) continue;
      Check(argument.range->first.value);
      Check(argument.range->second.value);
    }
    for (const Constraint& constraint : constraints_) Check(constraint.holds);
    if (!scanner_.status().ok()) return;
    AddImpliedConstraints();
    CheckSizesShow();
    Order();
  }

 private:
  void Check(const Expression& e) {
    CheckNames(e, signature_, /*attributes=*/false, scanner_);
  }

  void FindVariables() {
    for (const Signature::Argument& argument : signature_.arguments) {
      if (argument.kind == Kind::kTensor) continue;
      signature_.variables.push_back({argument.name, argument.kind, false,
                                      argument.optional, argument.position});
    }
    for (const Signature::Argument& argument : signature_.arguments) {
      for (const Signature::Dim& dim : argument.dims) {
        for (const Expression* leaf : dim.size.Leaves()) AddSize(*leaf, dim);
      }
    }
  }

  void AddSize(const Expression& leaf, const Signature::Dim& dim) {
    const Signature::Argument* argument = signature_.FindArgument(leaf.name);
    if (argument != nullptr && argument->kind == Kind::kTensor) return;
    std::vector<Signature::Variable>& variables = signature_.variables;
    const auto known =
        std::ranges::find(variables, leaf.name, &Signature::Variable::name);
    if (known == variables.end()) {
      variables.push_back({leaf.name, dim.variadic ? Kind::kSizes : Kind::kInt,
                           true, false, leaf.position});
    } else if (dim.variadic && known->kind != Kind::kSizes) {
      scanner_.Fail(leaf.position, leaf.name + " is a single number elsewhere");
    } else if (known->optional) {
      scanner_.Fail(leaf.position,
                    leaf.name + " is optional, so it is no size");
    } else if (known->kind == Kind::kFloat && dim.size.IsVariable(leaf.name)) {
      scanner_.Fail(leaf.position, leaf.name + " is a float, so it is no size");
    } else if (known->kind == Kind::kInt) {
      known->is_size = true;
    }
  }

  // Whether it sets the least that `name` may be.
  static bool SetsFloor(const Expression& holds, const std::string& name) {
    const auto& sides = holds.operands;
    if (holds.Is("in") || holds.Is("==")) return sides[0].IsVariable(name);
    const bool greater = holds.Is(">") || holds.Is(">=");
    return (greater || holds.Is("<") || holds.Is("<=")) &&
           sides[!greater].IsVariable(name) && sides[greater].Leaves().empty();
  }

  void AddImpliedConstraints() {
    for (const Signature::Variable& v : signature_.variables) {
      if (v.is_size && std::ranges::none_of(constraints_, [&](const auto& c) {
            return SetsFloor(c.holds, v.name);
          })) {
        constraints_.push_back(
            {Apply(">=", {Named(v.name), Constant(1)}), v.name + " >= 1"});
      }
    }
    for (const Signature::Argument& argument : signature_.arguments) {
      if (argument.distinct) AddRoomFor(argument);
    }
  }

  void AddRoomFor(const Signature::Argument& argument) {
    const auto& [low, high] = *argument.range;
    Expression count = Constant(1);
    for (const Signature::Dim& dim : argument.dims) {
      count = &dim == argument.dims.data() ? dim.size
                                           : Apply("*", {count, dim.size});
    }
    const Expression room = Apply("+", {Apply("-", {high.value, low.value}),
                                        Constant(1 - low.open - high.open)});
    Expression fits = Apply("<=", {std::move(count), room});
    if (fits.Leaves().empty()) return;
    constraints_.push_back(
        {std::move(fits), "there are enough values for " + argument.name});
  }

  // A stored case has only arguments, so they must tell every size.
  void CheckSizesShow() {
    NameSet known;
    std::vector<NameSet> equations;
    for (const Signature::Argument& argument : signature_.arguments) {
      known.insert(argument.name);
      for (const Signature::Dim& dim : argument.dims)
        equations.push_back(NamesIn(dim.size));
    }
    for (const Constraint& constraint : constraints_) {
      if (IsEquation(constraint.holds))
        equations.push_back(NamesIn(constraint.holds));
    }
    for (size_t before = 0;
         std::exchange(before, known.size()) < known.size();) {
      for (NameSet& names : equations) {
        std::erase_if(names, [&](const auto& n) { return known.contains(n); });
        if (names.size() == 1) known.insert(*names.begin());
      }
    }
    for (const Signature::Variable& v : signature_.variables) {
      if (known.contains(v.name)) continue;
      scanner_.Fail(v.position,
                    absl::StrCat("the arguments do not tell what ", v.name,
                                 " is; make it an argument, or a size alone"));
    }
  }

  // Each variable is drawn after those that its own constraints speak of, as
  // far as there is no circle.
  void Order() {
    std::vector<Signature::Variable> left =
        std::exchange(signature_.variables, {});
    std::vector<NameSet> undrawn;
    undrawn.reserve(constraints_.size());
    for (const Constraint& constraint : constraints_)
      undrawn.push_back(NamesIn(constraint.holds));
    const auto is_ready = [&](const Signature::Variable& v) {
      for (size_t i = 0; i < constraints_.size(); ++i) {
        if (undrawn[i].size() > 1 && TopicOf(constraints_[i]) == v.name)
          return false;
      }
      return true;
    };
    while (!left.empty()) {
      auto next = std::ranges::find_if(left, is_ready);
      if (next == left.end()) next = left.begin();
      for (size_t i = 0; i < constraints_.size(); ++i) {
        if (undrawn[i].erase(next->name) > 0 && undrawn[i].empty())
          next->constraints.push_back(constraints_[i]);
      }
      signature_.variables.push_back(std::move(*next));
      left.erase(next);
    }
  }

  std::vector<Constraint> constraints_;
  Scanner& scanner_;
  Signature& signature_;
};

}  // namespace

void CheckNames(const Expression& e, const Signature& signature,
                bool attributes, Scanner& scanner) {
  for (const Expression& operand : e.operands)
    CheckNames(operand, signature, attributes, scanner);
  const Signature::Argument* argument = signature.FindArgument(e.name);
  if (e.kind == Expression::Kind::kAttribute) {
    if (!attributes)
      scanner.Fail(e.position, "a signature speaks of sizes by their names");
    if (!argument ||
        (argument->kind != Kind::kTensor && e.attribute != "given"))
      scanner.Fail(e.position, "there is no tensor " + e.name);
  } else if (e.kind == Expression::Kind::kVariable) {
    if (signature.FindVariable(e.name) != nullptr) return;
    scanner.Fail(e.position, argument ? e.name + " is a tensor, not a number"
                                      : "there is no size or scalar " + e.name);
  } else if (e.Is("len") && !e.operands.empty()) {
    const Signature::Variable* variable =
        signature.FindVariable(e.operands[0].name);
    if (variable == nullptr || variable->kind != Kind::kSizes)
      scanner.Fail(e.position, "len takes the name of a *name");
  }
}

void Resolve(std::vector<Constraint> constraints, Scanner& scanner,
             Signature& signature) {
  Resolver(std::move(constraints), scanner, signature).Run();
}

}  // namespace opsieve
