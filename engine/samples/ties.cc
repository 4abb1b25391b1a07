// Which sizes and integers of a sample change together.

#include <algorithm>
#include <ranges>
#include <set>

#include "engine/samples/lesson.h"

namespace opsieve::samples {
namespace {

using Positions = std::vector<int>;
// By their value.
using Classes = std::map<int64_t, Positions>;

constexpr int64_t kSmall = 16;

class Ties {
 public:
  explicit Ties(Lesson& lesson)
      : lesson_(lesson),
        variables_(lesson.pattern.variables),
        integers_(IntegersOf(lesson.pattern.sample)) {}

  // A tie is broken only on the evidence of sound runs, since a kernel may take
  // sizes that it never checks.
  void Learn() {
    for (const auto& [value, members] : Free()) {
      for (const Positions& subset : SubsetsOf(members))
        TryApart(subset, value, subset.size() == members.size());
    }
    for (const auto& [value, members] : Free()) TryWithRelatives(value);
    for (const auto& [value, members] : Free()) {
      if (value > 1) TryAsOne(members, value);
    }
    // What is left may be at a limit that another size sets.
    for (const auto& [value, members] : Free()) {
      for (const int position : members) {
        if (value > 1) TryApart({position}, value, members.size() == 1, {1, 2});
      }
    }
  }

  // Halves the largest sizes that the operator lets it, and says if it did.
  bool Halve() {
    const Classes classes = Free();
    for (auto item = classes.rbegin(); item != classes.rend(); ++item) {
      const auto& [value, members] = *item;
      if (value <= kSmall) break;
      if (std::ranges::none_of(members, [&](int p) { return IsSize(p); }))
        continue;
      Variable with_multiples = Group(members, value);
      for (const auto& [other, positions] : classes) {
        if (other > value && other % value == 0)
          Add(positions, other / value, 0, with_multiples);
      }
      int64_t unused = kSmall;
      while (unused > 2 && classes.contains(unused)) --unused;
      for (const int64_t to : {unused, value / 8, value / 2}) {
        if (to > 1 &&
            (Adopt(Group(members, value), to) || Adopt(with_multiples, to)))
          return true;
      }
    }
    return false;
  }

 private:
  bool IsSize(int position) const { return integers_[position].tensor >= 0; }

  bool IsTaken(int position) const {
    return std::ranges::any_of(variables_, [&](const Variable& variable) {
      return std::ranges::contains(variable.uses, position,
                                   &Variable::Use::position);
    });
  }

  Classes Free() const {
    Classes classes;
    for (int position = 0; position < std::ssize(integers_); ++position) {
      const Integer& integer = integers_[position];
      const std::string& name =
          lesson_.pattern.sample.args[integer.argument].name;
      const bool is_amount =
          !IsDim(name) && !IsEnum(name) &&
          lesson_.course.schema.Find(name)->type != Type::kBools &&
          *integer.value > 0;
      if ((IsSize(position) || is_amount) && !IsTaken(position))
        classes[*integer.value].push_back(position);
    }
    return classes;
  }

  // The smallest first. Of a large class, only those that are likely.
  std::vector<Positions> SubsetsOf(const Positions& members) const {
    constexpr size_t kMostInAnySubset = 7;
    std::set<Positions> subsets = {members};
    if (members.size() <= kMostInAnySubset) {
      for (uint32_t bits = 1; bits < 1U << members.size(); ++bits) {
        Positions subset;
        for (size_t i = 0; i < members.size(); ++i) {
          if ((bits >> i & 1) != 0) subset.push_back(members[i]);
        }
        subsets.insert(subset);
      }
    }
    const auto tensors = lesson_.pattern.sample.tensors();
    std::map<std::pair<int, int64_t>, Positions> alike;
    for (const int position : members) {
      if (!IsSize(position)) continue;
      const Integer& size = integers_[position];
      alike[{0, size.dim}].push_back(position);
      alike[{1, tensors[size.tensor]->rank() - size.dim}].push_back(position);
      alike[{2, 0}].push_back(position);
      for (const int other : members)
        subsets.insert(other <= position ? Positions{position}
                                         : Positions{position, other});
    }
    for (const auto& [how, subset] : alike) subsets.insert(subset);
    std::vector<Positions> ordered(subsets.begin(), subsets.end());
    std::ranges::stable_sort(ordered, {}, &Positions::size);
    return ordered;
  }

  void Add(const Positions& positions, int64_t times, int64_t plus,
           Variable& variable) const {
    for (const int position : positions)
      variable.uses.push_back(
          {position, times, plus, integers_[position].argument});
  }

  // They change in steps of `step`.
  Variable Group(const Positions& positions, int64_t value,
                 int64_t step = 1) const {
    Variable variable = {.usual = value / step};
    Add(positions, step, 0, variable);
    return variable;
  }

  // Keeps the variable if it can move by each of `changes`: by default one up
  // and one down.
  bool Try(Variable variable, Answer worst, Dims changes = {}) {
    const auto positions =
        std::views::transform(variable.uses, &Variable::Use::position);
    if (std::ranges::any_of(positions, [&](int p) { return IsTaken(p); }) ||
        std::ranges::none_of(positions, [&](int p) { return IsSize(p); }))
      return false;
    // A size of 1 may broadcast, and so proves nothing.
    if (changes.empty()) changes = {1, variable.usual > 2 ? -1 : 2};
    std::ranges::stable_partition(variable.uses, [&](const Variable::Use& use) {
      return IsSize(use.position);
    });
    const int64_t value = variable.usual;
    variables_.push_back(std::move(variable));
    if (std::ranges::all_of(changes, [&](int64_t change) {
          return lesson_.Ask(variables_.size() - 1, value + change) <= worst;
        })) {
      SetApart();
      return true;
    }
    variables_.pop_back();
    return false;
  }

  // A kernel that reads past a smaller size would not notice a larger one.
  void TryApart(const Positions& subset, int64_t value, bool is_whole_class,
                const Dims& changes = {}) {
    if (lesson_.course.sizes_only && (value < 2 || !is_whole_class)) return;
    if (!Try(Group(subset, value), Answer::kSound, changes) || is_whole_class)
      return;
    const size_t latest = variables_.size() - 1;
    if (value > 1 && lesson_.Ask(latest, value - 1) == Answer::kUnsound) {
      variables_.pop_back();
    } else {
      lesson_.untied.insert(latest);
    }
  }

  // Gives the latest variable a small value that no other size has, so that
  // later questions tell them apart.
  void SetApart() {
    std::set<int64_t> used;
    for (const auto& [value, members] : Free()) used.insert(value);
    for (size_t i = 0; i + 1 < variables_.size(); ++i)
      used.insert(variables_[i].usual);
    for (const int64_t value : {3, 2, 4, 5, 6, 7}) {
      if (!used.contains(value) &&
          lesson_.Ask(variables_.size() - 1, value) == Answer::kSound) {
        variables_.back().usual = value;
        return;
      }
    }
  }

  // With multiples, as the gates of a cell are, or with near values, as offsets
  // are.
  void TryWithRelatives(int64_t value) {
    const Classes classes = Free();
    if (value < 2 || !classes.contains(value)) return;
    const Variable alone = Group(classes.at(value), value);
    Variable with_all = alone;
    for (const auto& [other, members] : classes) {
      if (other <= value) continue;
      Variable pair = alone;
      Add(members, other / value, other % value, pair);
      if (other % value == 0) Add(members, other / value, 0, with_all);
      if (Try(pair, Answer::kSound)) return;
      pair = alone;
      Add(members, 1, other - value, pair);
      if (other >= 2 * value && Try(pair, Answer::kSound)) return;
    }
    Try(with_all, Answer::kSound);
  }

  // Equal sizes that change together are taken to be valid unless they are
  // refused. Anything else would teach the generator to avoid the kernel's
  // bugs.
  void TryAsOne(Positions members, int64_t value) {
    for (const bool sizes_only : {false, true}) {
      if (sizes_only) std::erase_if(members, [&](int p) { return !IsSize(p); });
      for (int64_t step = 1; step <= std::min<int64_t>(value, 256); ++step) {
        if (value % step == 0 &&
            Try(Group(members, value, step), Answer::kUnsound, {1, 2}))
          return;
      }
    }
  }

  // Makes the call at that value the sample, if the operator takes it.
  bool Adopt(const Variable& variable, int64_t value) {
    Pattern& pattern = lesson_.pattern;
    pattern.variables = {variable};
    pattern.variables[0].usual = value;
    const bool adopted = lesson_.Ask() == Answer::kSound;
    if (adopted) pattern.sample = *pattern.At(pattern.Usual());
    pattern.variables.clear();
    return adopted;
  }

  Lesson& lesson_;
  std::vector<Variable>& variables_;
  const std::vector<Integer> integers_;
};

}  // namespace

void ScaleDown(Lesson& lesson) {
  while (Ties(lesson).Halve()) {
  }
}

void LearnTies(Lesson& lesson) { Ties(lesson).Learn(); }

}  // namespace opsieve::samples
