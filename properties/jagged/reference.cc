#include "properties/jagged/reference.h"

#include "properties/dense.h"

namespace opsieve::jagged {
namespace {

// The same call on a vector of the components' numbers.
Case OnNumbers(Case c) {
  const int64_t count = NestedSizes(c.tensor("self"))[0];
  Tensor numbers = Tensor::Contiguous(DType::kInt64, {count});
  for (int64_t i = 0; i < count; ++i) numbers.values.emplace_back(i);
  c.Set("self", std::move(numbers));
  c.Set("dim", int64_t{0});
  return c;
}

}  // namespace

Replay::Replay(const Trial& whole, Case call)
    : call_(std::move(call)),
      subject_(whole.subject()),
      bench_(whole.bench()),
      trial_(subject_, bench_, call_, whole.thorough()) {
  subject_.op = call_.op;
  subject_.reference = FindSchema(call_.op);
  subject_.semantics = subject_.semantics_of(call_.op);
  bench_.tested = this;
}

size_t PartTrial::CountResults() {
  size_t count = trial().native().results.size();
  while (count > 0 && trial().CompareOf(count - 1) == Compare::kNothing)
    --count;
  return count;
}

Reference::Reference(Trial& whole) {
  Plan plan = KindOf(whole).plan(whole.c());
  if (plan.batch_wise) {
    HandOutComponents(whole, plan.parts);
  } else if (plan.parts.empty()) {
    Refuse("the call has no meaning for a jagged tensor");
  }
  for (Part& part : plan.parts) {
    Trial& trial = parts_.emplace_back(whole, std::move(part)).trial();
    if (!trial.native().returned()) refusal_ = trial.native();
    if (trial.incident()) whole.incident() = trial.incident();
    if (refusal_ || whole.incident()) return;
  }
  if (plan.batch_wise || refusal_) return;
  PartTrial& first = parts_.front();
  entries_.assign(first.CountResults(),
                  first.part.entry == kWhole ? kWhole : std::ssize(parts_));
  for (PartTrial& part : parts_) {
    if (part.CountResults() != entries_.size())
      Refuse("the components give different numbers of results");
  }
}

void Reference::HandOutComponents(Trial& whole, std::vector<Part>& parts) {
  const Outcome handed = whole.RunReference(
      whole.ReferenceCall(OnNumbers(whole.c())), /*wide=*/false);
  if (!handed.returned()) refusal_ = handed;
  const std::vector<Part> components = EachComponent(whole.c()).parts;
  for (const Array& result : handed.results) {
    const Dense numbers(result);
    // A lone number selects a component, which then has no batch dim.
    const bool is_lone = numbers.sizes.empty();
    for (int64_t entry = 0; entry < numbers.numel(); ++entry) {
      Part& part = parts.emplace_back(components[numbers.integers[entry]]);
      part.Recast("reshape", "self");
      Dims sizes = part.call.tensor("self").sizes;
      sizes.erase(sizes.begin());
      sizes.insert(sizes.begin(), numbers.sizes.size(), 1);
      part.call.Set("shape", sizes);
      part.entry = is_lone ? kWhole : entry;
      part.first_result = entries_.size();
    }
    entries_.push_back(is_lone ? kWhole : numbers.numel());
  }
}

void Reference::Refuse(std::string message) {
  refusal_ = {Outcome::Kind::kRefused, "", std::move(message)};
}

}  // namespace opsieve::jagged
